"""Byte-pair encoding, by SentencePiece: learning a model, and what it makes of single words."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import sentencepiece

from wordvec_cli import progress
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import PathLike, open_input

WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"
_NON_JOINER = "\N{ZERO WIDTH NON-JOINER}"
_LARGEST_MODEL = 64 << 20
# SentencePiece drops long lines, and Chinese has no spaces at which a line falls apart.
_LONGEST_RUN = 200
_TOO_SMALL = re.compile(r"smaller than required_chars\. \d+ vs (\d+)")


def learn_model(words: Vocabulary, size: int, coverage: float, keep_case: bool) -> bytes:
    """No piece spans white space, so the counts of a text's tokens are all that matters."""
    model = io.BytesIO()

    def counted_runs() -> Iterator[str]:
        ranked = words.take(words.ranking())
        for word, count in zip(ranked, ranked.counts.tolist(), strict=True):
            for start in range(0, len(word), _LONGEST_RUN):
                yield f"{word[start : start + _LONGEST_RUN]}\t{count}"

    # Persian spells words with it, and only as a symbol is it not normalised to a space.
    symbols = [_NON_JOINER] if _NON_JOINER.encode() in words.utf8.tobytes() else []

    def learn() -> None:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=counted_runs(),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=coverage,
            normalization_rule_name="nmt_nfkc" if keep_case else "nmt_nfkc_cf",
            user_defined_symbols=symbols,
            # The model records this number, and BPE gains nothing from more.
            num_threads=1,
            minloglevel=2,
        )

    try:
        # On another thread, so that Ctrl-C is heard.
        with Workers(1) as workers:
            workers.run([learn], watch=lambda: None)
    except (RuntimeError, ValueError) as error:
        if match := _TOO_SMALL.search(str(error)):
            raise WvError(
                f"the text's characters alone need {match[1]} pieces; "
                "raise --size or lower --coverage"
            ) from None
        raise WvError(f"SentencePiece cannot learn from this text: {error}") from None
    if (learned := processor(model.getvalue()).get_piece_size()) < size:
        progress.note(f"the text is small, and gives only {learned:,} pieces")
    return model.getvalue()


def read_model(path: PathLike) -> bytes:
    with open_input(path) as source:
        model = source.read(_LARGEST_MODEL)
        try:
            together = processor(model).encode("of the 12", out_type=str)
        except WvError:
            raise WvError(f"{source.name}: not a SentencePiece model; `wv bpe` makes one") from None
        if together != [piece for word in pieces_of(model, ["of", "the", "12"]) for piece in word]:
            raise WvError(f"{source.name}: its pieces depend on neighbouring words; use `wv bpe`")
    return model


@cache
def processor(model: bytes) -> Any:
    try:
        loaded = sentencepiece.SentencePieceProcessor()
        loaded.load_from_serialized_proto(model)
    except (RuntimeError, ValueError):
        raise WvError("the BPE model is corrupt; make the file again") from None
    return loaded


def pieces_of(model: bytes, words: Sequence[str] | Sequence[bytes]) -> list[list[str]]:
    return processor(model).encode(list(words), out_type=str, num_threads=1) if words else []


def decode(model: bytes, lines: bytes) -> bytes:
    """Text from whole lines of pieces."""
    pieces = [[piece.decode() for piece in line.split()] for line in lines.split(b"\n")]
    decoder = processor(model)
    return "\n".join([decoder.decode_pieces(line) if line else "" for line in pieces]).encode()
