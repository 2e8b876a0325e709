from typing import Any

from wordvec_cli.api import text as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.tokenize)
def tokenize(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Split raw text into words or BPE pieces, line for line."""
    api.tokenize(Files(texts), **options).save(output)
