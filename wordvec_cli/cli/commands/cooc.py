from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.counting.settings import CountSettings, Direction, Weighting
from wordvec_cli.errors import UsageError


def cooc(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    window: Annotated[
        str | None,
        Option(
            metavar="N|line", help="Context words on each side, or the whole line. [default: 10]"
        ),
    ] = None,
    weighting: Annotated[
        Weighting | None,
        Option(help="1 / distance, or 1. [default: harmonic; flat for --window line]"),
    ] = None,
    direction: Annotated[
        Direction | None, Option(help="Where a word's contexts stand. [default: symmetric]")
    ] = None,
    pairs: Annotated[bool, Option("--pairs", help="Take `word context [count]` lines.")] = False,
    documents: Annotated[
        bool, Option("--documents", help="Count words by document, one to a line.")
    ] = False,
    vocab: Annotated[
        str | None, Option(metavar="FILE", help="Use these words in this order, as shards must.")
    ] = None,
    min_count: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help="Drop rarer words. [default: 5; none with --vocab or --pairs]"
        ),
    ] = None,
    memory: options.Memory = None,
    scheduler: options.Scheduler = None,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    phrases: options.Phrases = None,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Count co-occurrences into a sparse matrix."""
    from wordvec_cli.counting.matrices import count_matrix
    from wordvec_cli.formats.own.matrices import write_cooc
    from wordvec_cli.formats.vocab import read_vocabulary
    from wordvec_cli.streams.outputs import open_output

    if pairs and documents:
        raise UsageError("--pairs and --documents are two ways to read a line; give one of them")
    counting = CountSettings(
        "pairs" if pairs else "documents" if documents else "windows",
        options.parse_window(window),
        weighting,
        direction,
        min_count,
        options.parse_memory(memory),
    )
    source = options.text_source(
        texts, encoding, column, per_file, tokenize, keep_case, id_column, phrases=phrases
    )
    sources = options.inputs(*source.files, *(phrases or ()), vocab)
    with open_output(output, binary=True, sources=sources) as destination:
        job = source, counting, read_vocabulary(vocab) if vocab else None, threads
        if scheduler:
            from wordvec_cli.cluster.counting import matrix_on

            write_cooc(matrix_on(scheduler, *job), destination)
        else:
            write_cooc(count_matrix(*job), destination)
