from typing import Any

from wordvec_cli.api import counting as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.pairs)
def pairs(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """List each word with each word in its window.

    Writes `word<TAB>context` lines, which `wv train --pairs` reads.
    """
    api.pairs(Files(texts), **options).save(output)
