from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT


def phrases(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    threshold: Annotated[
        float, Option(min=-1, max=1, metavar="X", help="The lowest NPMI of a phrase.")
    ] = 0.5,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="Drop rarer phrases.")
    ] = DEFAULT_MIN_COUNT,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    simplified: options.Simplified = False,
    phrases: options.Phrases = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find pairs of words that belong together, such as `new york`.

    Writes `phrase<TAB>score<TAB>count` lines, best first, which --phrases reads.
    """
    from wordvec_cli.counting.collocations import phrase_lines
    from wordvec_cli.streams.outputs import open_output

    source = options.text_source(
        texts, encoding, column, False, tokenize, keep_case, simplified=simplified, phrases=phrases
    )
    with open_output(output, sources=[*source.files, *(phrases or ())]) as destination:
        destination.write_all(phrase_lines(source, threshold, min_count, threads))
