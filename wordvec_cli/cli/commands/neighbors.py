from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import asking, options
from wordvec_cli.queries.questions import Question


def neighbors(
    word: Annotated[
        str | None, Argument(metavar="[WORD]", help="[default: one a line from standard input]")
    ] = None,
    vectors: options.VectorsPath = None,
    k: options.Answers = 10,
    plus: Annotated[
        list[str] | None, Option(metavar="WORD", help="Add a word. May be repeated.")
    ] = None,
    minus: Annotated[
        list[str] | None, Option(metavar="WORD", help="Subtract a word. May be repeated.")
    ] = None,
    among: asking.Among = None,
    context: Annotated[
        bool, Option("--context", help="Rank by what is likeliest to occur with the word.")
    ] = False,
    labels: options.RowLabels = None,
    skip_unknown: asking.SkipUnknown = False,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the words nearest a word, or a sum of words."""

    def around(*words: str) -> Question:
        return Question((*words, *(plus or ())), tuple(minus or ()))

    def parse(line: str) -> Question:
        return around(line.strip(" \t").partition("\t")[0])

    question = around(word) if word is not None else around() if plus or minus else None
    asking.show_nearest(
        vectors, labels, question, parse, k, "add", among, context, skip_unknown, as_json, threads
    )
