from typing import Any

from wordvec_cli.api import counting as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.vocab)
def vocab(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Count words.

    Writes `word<TAB>count` lines, by falling count and then by bytes.
    """
    api.vocab(Files(texts), **options).save(output)
