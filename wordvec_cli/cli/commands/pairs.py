from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED, DEFAULT_WINDOW
from wordvec_cli.errors import UsageError


def pairs(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    window: options.WindowSize = None,
    dynamic: Annotated[
        bool, Option("--dynamic", help="Draw each word's window from 1 to --window.")
    ] = False,
    sample: Annotated[
        float, Option(metavar="T", help="Thin out the words more frequent than this, such as 1e-4.")
    ] = 0.0,
    vocab: options.Vocab = None,
    min_count: options.MinCount = 1,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    phrases: options.Phrases = None,
    column: options.Column = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """List each word with each word in its window.

    Writes `word<TAB>context` lines, which `wv train --pairs` reads.
    """
    from wordvec_cli.counting.pairs import pair_lines
    from wordvec_cli.formats.vocab import read_vocabulary
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.text.vocabulary_filter import VocabularyFilter

    size = options.parse_window(window) or DEFAULT_WINDOW
    if dynamic and size == "line":
        raise UsageError("--dynamic does not apply to --window line")
    if not 0 <= sample <= 1:
        raise UsageError("--sample must be from 0 to 1")
    source = options.text_source(
        texts, encoding, column, per_file, tokenize, keep_case, phrases=phrases
    )
    sources = options.inputs(*source.files, *(phrases or ()), vocab)
    with open_output(output, sources=sources) as destination:
        word_filter = VocabularyFilter(min_count, among=read_vocabulary(vocab) if vocab else None)
        destination.write_all(pair_lines(source, word_filter, size, sample, dynamic, seed, threads))
