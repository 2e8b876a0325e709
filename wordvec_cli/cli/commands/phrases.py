from typing import Any

from wordvec_cli.api import text as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.phrases)
def phrases(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Find pairs of words that belong together, such as `new york`.

    Writes `phrase<TAB>score<TAB>count` lines, best first, which --phrases reads.
    """
    api.phrases(Files(texts), **options).save(output)
