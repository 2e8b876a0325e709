"""wv's own tokeniser, which cuts raw text into words."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.errors import UsageError
from wordvec_cli.streams.text import Block
from wordvec_cli.text.tokenizers.options import NEWEST_RULES
from wordvec_cli.text.tokenizers.reducing import check_language, stems_of
from wordvec_cli.text.tokenizers.rules import spelled, words_of


@dataclass(frozen=True, kw_only=True)
class WordTokenizer(Tokenizer):
    cuts_text = True

    keep_case: bool = False
    simplified: bool = False
    """Write Chinese in its simplified script."""
    japanese: bool = False
    """Take no line for Chinese."""
    rules: int = NEWEST_RULES
    stop_words: bytes | None = None
    """One to a line, as they are spelled before stemming."""
    stem: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.rules <= NEWEST_RULES:
            raise UsageError(f"there is no version {self.rules} of the rules")
        if self.stem is not None:
            check_language(self.stem)

    def settings(self) -> dict[str, Any]:
        others = {name: value for name, value in sorted(asdict(self).items()) if value}
        if self.rules == 1:
            # As before the rules had a version, so that older releases read the file.
            del others["rules"]
        return {"keep_case": self.keep_case} | others

    def cutter(self) -> Callable[[bytes], bytes]:
        cut = self.word_cutter()
        if not (self.stop_words or self.stem):
            return cut
        from wordvec_cli.text.tokenizers.rewriter import Rewriter

        reduce = Rewriter(lambda words: self._reduced([word.decode() for word in words]))
        return lambda block: reduce(cut(block))

    def word_cutter(self) -> Callable[[bytes], bytes]:
        """The same, before stop words and stems."""
        from wordvec_cli.text.tokenizers.word_cutter import WordCutter

        return WordCutter(self.rules, self.keep_case, self.simplified, self.japanese)

    def whole_blocks(self, blocks: Iterable[Block]) -> Iterable[Block]:
        from wordvec_cli.text.tokenizers.word_cutter import with_safe_cuts

        return blocks if self.rules == 1 else with_safe_cuts(blocks)

    def normalize(self, text: str) -> str:
        text = self._spelled(text)
        return " ".join(stems_of(_valid(text).split(" "), self.stem)) if self.stem else text

    def _spelled(self, text: str) -> str:
        text = spelled(text, self.keep_case, self.rules)
        if self.simplified:
            from wordvec_cli.text.chinese import simplify

            return simplify(text)
        return text

    def _words_of(self, text: str) -> list[str]:
        return list(map(self._spelled, words_of(text, self.rules)))

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset((self.stop_words or b"").decode(errors="replace").split("\n"))

    def _reduced(self, words: list[str]) -> list[str]:
        """Each word's stem, and nothing for a stop word."""
        stems = zip(words, stems_of(words, self.stem), strict=True)
        return ["" if word in self._stopped else stem for word, stem in stems]

    def _variants(self, word: str, *more: str) -> list[str]:
        whole = self.normalize(word)
        variants = super()._variants(word, *more, whole)
        if word.isalnum():
            return variants
        words = self._words_of(_valid(word))
        if len(words) > 1 and self.phrases:
            # `St. Louis` was joined without its punctuation.
            return [*variants, "_".join(filter(None, self._reduced(words)))]
        # `U.S` lacks a dot, and an emoji may have a skin tone. But `c+` must not find `c`.
        is_same = len(words) == 1 and (words[0] == f"{whole}." or not words[0][0].isalnum())
        return variants + words * is_same


def _valid(text: str) -> str:
    """A query may hold bytes that are no UTF-8, which a stemmer refuses."""
    return text.encode(errors="replace").decode()
