from typing import Annotated

from typer import Argument

from wordvec_cli.cli import asking
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json, SkipUnknown, VectorsPath
from wordvec_cli.errors import UsageError
from wordvec_cli.options.common import RowLabels
from wordvec_cli.queries import answers
from wordvec_cli.queries.questions import Question, split_words


@command()
def similarity(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[A B]", help="[default: two a line from standard input]"),
    ] = None,
    vectors: VectorsPath = None,
    labels: RowLabels = None,
    skip_unknown: SkipUnknown = False,
    as_json: Json = False,
) -> None:
    """Give the cosine of two words."""
    if words and len(words) != 2:
        raise UsageError(f"similarity takes two words, not {len(words)}")
    batch = asking.QueryBatch(
        asking.open_vectors(vectors, labels, None, is_batch=not words),
        [Question(tuple(words))] if words else [],
        lambda line: Question(tuple(split_words(line, 2))),
        lambda model, question: answers.similarity(model, *question.plus),
        skip_unknown,
    )
    rows = [[(cosine,)] for cosine in batch.prepared]
    batch.show(("score",), rows, lambda question: " and ".join(question.plus), as_json)
