"""Cutting text into tokens, and learning how."""

from typing import Annotated, Unpack

from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import Rows, tokens_of
from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.errors import UsageError
from wordvec_cli.formats.names import checked_suffix
from wordvec_cli.options.common import Output, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.streams.outputs import optional_output
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.tokenizers.options import SET_BY_VECTORS


@public(without=("tokenize", "id_column"))
def tokenize(
    text: Corpus,
    *,
    decode: Annotated[bool, Option("Turn --bpe's pieces back into text.")] = False,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Rows[list[str]]:
    """Split raw text into words or BPE pieces: a list of tokens for each line."""
    if decode and "bpe" not in options:
        raise UsageError("--decode needs the model, with --bpe")
    source = text_source(text, {**options, "tokenize": True}, is_line_for_line=True)
    return Rows(
        source.decoded if decode else lambda: source.tokenized(threads), tokens_of, source.inputs
    )


@public(without=("tokenize", *SET_BY_VECTORS, "id_column", "per_file"))
def bpe(
    text: Corpus,
    *,
    output: Output = None,
    size: Annotated[int, Option("How many pieces to learn.", 4, 1_000_000)] = 16_000,
    coverage: Annotated[
        float, Option("The share of characters that get a piece.", 0.98, 1, metavar="SHARE")
    ] = 0.9995,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> bytes:
    """Learn a SentencePiece BPE model from raw text. Other functions take it as `bpe=`."""
    from wordvec_cli.text.bpe import learn_model
    from wordvec_cli.text.word_counter import count_words

    checked_suffix(output, "a BPE model", ("bpe", "bin"))
    keep_case = options.pop("keep_case", False)
    source = text_source(text, options)
    with optional_output(output, binary=True, sources=source.inputs) as destination:
        model = learn_model(count_words(source, threads), size, coverage, keep_case)
        if destination:
            destination.write(model)
    return model


@public(without=("bpe", "id_column", "per_file"))
def phrases(
    text: Corpus,
    *,
    threshold: Annotated[float, Option("The lowest NPMI of a phrase.", -1, 1)] = 0.5,
    min_count: Annotated[int, Option("Drop rarer phrases.", 1)] = DEFAULT_MIN_COUNT,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Rows[tuple[str, float, int]]:
    """Find words that belong together: a phrase, its score and its count, best first.

    A phrase is two words, with up to two small ones between them.
    Other functions take the result as `phrases=`.
    """
    from wordvec_cli.counting.collocations import phrase_lines

    source = text_source(text, options)
    return Rows(
        lambda: phrase_lines(source, threshold, min_count, threads),
        _phrase_of,
        source.inputs,
        {"phrase": str, "score": float, "count": int},
    )


def _phrase_of(line: bytes) -> tuple[str, float, int]:
    phrase, score, count = line.split(b"\t")
    return decode_word(phrase), float(score), int(count)
