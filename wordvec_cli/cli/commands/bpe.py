from typing import Any

from wordvec_cli.api import text as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.bpe)
def bpe(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Learn a SentencePiece BPE model from raw text."""
    api.bpe(Files(texts), output=output, **options)
