from typing import Annotated

from typer import Option

from wordvec_cli.cli import options


def bpe(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    size: Annotated[
        int, Option(min=4, max=1_000_000, metavar="N", help="How many pieces to learn.")
    ] = 16_000,
    coverage: Annotated[
        float,
        Option(min=0.98, max=1, metavar="SHARE", help="The share of characters that get a piece."),
    ] = 0.9995,
    keep_case: options.KeepCase = False,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn a SentencePiece BPE model from raw text."""
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.text.bpe import learn_model
    from wordvec_cli.text.word_counter import count_words

    source = options.text_source(texts, encoding, column, False, False, False)
    with open_output(output, binary=True, sources=source.files) as destination:
        words = count_words(source, threads)
        destination.write(learn_model(words, size, coverage, keep_case))
