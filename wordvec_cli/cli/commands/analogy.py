from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import queries as api
from wordvec_cli.cli import asking
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json, SkipUnknown, VectorsPath
from wordvec_cli.options.common import RowLabels
from wordvec_cli.queries.answers import resolve
from wordvec_cli.queries.questions import analogy_line, analogy_question


@command(api.analogy)
def analogy(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[A B C]",
            help="Or A - B + C, or B:A::C. [default: one a line from standard input]",
        ),
    ] = None,
    vectors: VectorsPath = None,
    labels: RowLabels = None,
    skip_unknown: SkipUnknown = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Find the words nearest A - B + C.

    `wv analogy king man woman` and `wv analogy king - man + woman` both ask for queen.
    """
    given = [analogy_question(words)] if words else []
    model = asking.open_vectors(vectors, labels, options.get("among"), is_batch=not given)
    batch = asking.QueryBatch(model, given, analogy_line, resolve, skip_unknown)
    found = api.answer_all(model, batch.prepared, **asking.with_defaults(api.analogy, options))
    batch.show(("word", "score"), found, str, as_json)
