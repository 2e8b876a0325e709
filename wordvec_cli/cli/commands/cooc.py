from typing import Any

from wordvec_cli.api import counting as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts


@command(api.cooc)
def cooc(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Count co-occurrences into a sparse matrix."""
    api.cooc(Files(texts), output=output, **options)
