from typing import Any

from wordvec_cli.api import embedding as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts, VectorsPath, vectors_path


@command(api.embed)
def embed(
    texts: Texts = None, vectors: VectorsPath = None, output: OutputPath = "-", **options: Any
) -> None:
    """Give each line a vector: the mean of its words' vectors.

    The text is tokenised as the vectors' own was, and distilled vectors bring their weights.
    In TSV a row starts with its document's id, if
    --id-column or --per-file gives it one.
    """
    api.write_embedded(vectors_path(vectors), Files(texts), output, **options)
