from typing import Any

from wordvec_cli.api import queries as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts, VectorsPath, vectors_path


@command(api.embed)
def embed(
    texts: Texts = None, vectors: VectorsPath = None, output: OutputPath = "-", **options: Any
) -> None:
    """Give each line a vector: the mean of its words' vectors.

    The text is tokenised as the vectors' own was. In TSV a row starts with its document's id, if
    --id-column or --per-file gives it one.
    """
    api.embed(vectors_path(vectors), Files(texts), output=output, **options)
