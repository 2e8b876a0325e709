"""Cutting text into BPE pieces. SentencePiece sees each distinct word once."""

from wordvec_cli.errors import WvError
from wordvec_cli.text.bpe import WORD_START, pieces_of
from wordvec_cli.text.tokenizers.rewriter import Rewriter

_SAMPLE_LINES = 20


class PieceCutter:
    """Threads may share one."""

    def __init__(self, model: bytes) -> None:
        self._rewrite = Rewriter(lambda words: map(" ".join, pieces_of(model, words)))

    def __call__(self, block: bytes) -> bytes:
        lines = [line for line in block.split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line]
        if lines and all(line.startswith(WORD_START.encode()) for line in lines):
            raise WvError(
                "the text is BPE pieces already; give --bpe the raw text, or leave it out"
            )
        return self._rewrite(block)
