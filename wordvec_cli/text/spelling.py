"""The tokeniser's rules: what each character is, and how a word is normalised."""

import unicodedata
from dataclasses import dataclass

APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
JOINERS = APOSTROPHES + "_\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""These stay between two letters, and separate words anywhere else."""


@dataclass(frozen=True)
class Spelling:
    """The settings of the tokeniser. Vectors remember them, so that queries can apply them."""

    keep_case: bool = False

    def normalize(self, text: str) -> str:
        """Spell a word, or several, as the tokeniser does."""
        text = text.replace(APOSTROPHES[1], APOSTROPHES[0])
        if not self.keep_case:
            # Unicode lowers the Turkish dotted I to an i with a second dot, which nobody types.
            text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
        return unicodedata.normalize("NFC", text)
