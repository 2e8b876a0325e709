"""The tokeniser whose words are the matches of a regular expression."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from wordvec_cli.errors import UsageError
from wordvec_cli.streams.text import Block, whole_lines
from wordvec_cli.text.tokenizers.words import WordTokenizer


@dataclass(frozen=True, kw_only=True)
class PatternTokenizer(WordTokenizer):
    pattern: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.pattern:
            raise UsageError("--pattern is empty; it must match a token, as \\w+ does")
        try:
            self.pattern.encode()
            self._compiled.match("")
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            raise UsageError(f"--pattern is not a regular expression: {error}") from None

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        # The text is in lower case by then, where `[A-Z]` would match nothing.
        return re.compile(self.pattern, 0 if self.keep_case else re.IGNORECASE)

    def word_cutter(self) -> Callable[[bytes], bytes]:
        def cut(block: bytes) -> bytes:
            lines = block.decode().split("\n")
            return "\n".join([" ".join(self._words_of(line)) for line in lines]).encode()

        return cut

    def whole_blocks(self, blocks: Iterable[Block]) -> Iterable[Block]:
        return whole_lines(blocks)

    def _words_of(self, text: str) -> list[str]:
        matches = self._compiled.finditer(self._spelled(text))
        return ["_".join(parts) for match in matches if (parts := match[0].split())]
