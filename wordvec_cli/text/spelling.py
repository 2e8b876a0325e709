"""The tokeniser's rules: what each character is, and how a word is normalised."""

import hashlib
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any

APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
JOINERS = APOSTROPHES + "_\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""These stay between two letters, and separate words anywhere else."""


@dataclass(frozen=True)
class Spelling:
    """The settings of the tokeniser. Vectors remember them, so that queries can apply them."""

    keep_case: bool = False
    simplified: bool = False
    """Write Chinese in its simplified script."""
    bpe: bytes | None = None
    """A SentencePiece model, which then replaces every other rule."""
    phrases: bytes | None = None
    """The phrases to join, one to a line. An empty line ends each pass but the last."""
    verbatim: bool = False
    """The text is tokens already, so nothing but the phrases applies."""

    def settings(self) -> dict[str, Any]:
        """What a file keeps, to make this again."""
        others = {name: value for name, value in asdict(self).items() if value}
        return {"keep_case": self.keep_case} | others

    def recorded(self) -> dict[str, Any]:
        """The same, as provenance holds it: by the options that ask for it."""
        settings = {"phrases": self.phrases} if self.verbatim else self.settings()
        return {
            name: hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else value
            for name, value in settings.items()
        }

    def normalize(self, text: str) -> str:
        """Spell a word, or several, as the tokeniser does."""
        if self.verbatim:
            return text
        text = text.replace(APOSTROPHES[1], APOSTROPHES[0])
        if not self.keep_case:
            # Unicode lowers the Turkish dotted I to an i with a second dot, which nobody types.
            text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
        text = unicodedata.normalize("NFC", text)
        if self.simplified:
            from wordvec_cli.text.chinese import simplify

            return simplify(text)
        return text
