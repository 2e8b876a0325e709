from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import queries as api
from wordvec_cli.cli import asking
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json, SkipUnknown, VectorsPath
from wordvec_cli.options.common import RowLabels
from wordvec_cli.options.option import Option
from wordvec_cli.queries.answers import resolve
from wordvec_cli.queries.questions import Question


@command(api.neighbors)
def neighbors(
    word: Annotated[
        str | None, Argument(metavar="[WORD]", help="[default: one a line from standard input]")
    ] = None,
    vectors: VectorsPath = None,
    plus: Annotated[
        list[str] | None, Option("Add a word. May be repeated.", metavar="WORD", repeats=True)
    ] = None,
    minus: Annotated[
        list[str] | None, Option("Subtract a word. May be repeated.", metavar="WORD", repeats=True)
    ] = None,
    labels: RowLabels = None,
    skip_unknown: SkipUnknown = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Find the words nearest a word, or a sum of words."""

    def around(*words: str) -> Question:
        return Question((*words, *(plus or ())), tuple(minus or ()))

    def parse(line: str) -> Question:
        return around(line.strip(" \t").partition("\t")[0])

    given = [around(word)] if word is not None else [around()] if plus or minus else []
    model = asking.open_vectors(vectors, labels, options.get("among"), is_batch=not given)
    batch = asking.QueryBatch(model, given, parse, resolve, skip_unknown)
    found = api.answer_all(model, batch.prepared, **asking.with_defaults(api.neighbors, options))
    batch.show(("word", "score"), found, str, as_json)
