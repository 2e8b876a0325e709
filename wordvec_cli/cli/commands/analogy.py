from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import asking, options
from wordvec_cli.queries.questions import Method, analogy_line, analogy_question


def analogy(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[A B C]",
            help="Or A - B + C, or B:A::C. [default: one a line from standard input]",
        ),
    ] = None,
    vectors: options.VectorsPath = None,
    k: options.Answers = 5,
    method: Annotated[Method, Option(help="3CosAdd or 3CosMul.")] = "add",
    among: asking.Among = None,
    labels: options.RowLabels = None,
    skip_unknown: asking.SkipUnknown = False,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the words nearest A - B + C.

    `wv analogy king man woman` and `wv analogy king - man + woman` both ask for queen.
    """
    question = analogy_question(words) if words else None
    asking.show_nearest(
        vectors,
        labels,
        question,
        analogy_line,
        k,
        method,
        among,
        False,
        skip_unknown,
        as_json,
        threads,
    )
