"""The rules for words: what each character is, and how a word is spelled.

Files depend on every version of them, so a change to the tokens needs a new one.
"""

import re
import unicodedata

from wordvec_cli.core.tokenizer import APOSTROPHES, normalized

ELIDED = (
    *("c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"),
    *("all", "dall", "dell", "nell", "sull", "quell", "quest", "un"),
)
"""French, Catalan and Italian words that lose a vowel before another."""

# A character's shape is one of these, an ASCII letter in lower case, or a mark of punctuation.
VOWEL, CONSONANT, HEBREW, OTHER_LETTER, DIGIT, MARK = "VCHL0M"
EMOJI, HALF_FLAG, ZERO_WIDTH_JOINER, JOINER, APOSTROPHE, INVISIBLE, SEPARATOR = "EFZ_'I "
VOWELS = "aeiouyh" + VOWEL
"""And the h, which is silent where words are elided."""
PUNCTUATION = '.,-+#@:"\N{MIDDLE DOT}'

_GERESH, _GERSHAYIM = "\u05f3\u05f4"
_ACUTE = "\N{ACUTE ACCENT}"
_TYPED_GERSHAYIM = '([\u05d0-\u05ea][\u0591-\u05c7]*)"(?=[\u05d0-\u05ea])'
# Ligatures, Arabic's positional forms, and wide, narrow and styled letters. All of NFKC would also
# take Thai vowels apart, and make `x²` into `x2`.
_VARIANT = (
    "[\u0132\u0133\u013f\u0140\u01c4-\u01cc\ufb00-\ufdfb\ufe70-\ufefc\uff10-\uff19\uff21-\uff3a"
    "\uff41-\uff5a\uff66-\uff9f\U0001d400-\U0001d7ff]"
)
_EMOJI = (
    "[\u231a\u231b\u23e9-\u23fa\u2600-\u2767\u2795-\u27bf\u2b05-\u2b07\u2b1b\u2b1c\u2b50\u2b55"
    "\U0001f004\U0001f0cf\U0001f18e-\U0001f19a\U0001f300-\U0001f64f\U0001f680-\U0001f6ff"
    "\U0001f7e0-\U0001f7f0\U0001f90c-\U0001f9ff\U0001fa70-\U0001faff]"
)
_SKIN_TONES, _HALF_FLAGS = range(0x1F3FB, 0x1F400), range(0x1F1E6, 0x1F200)
_JOINERS = {"_": JOINER, "\u200c": JOINER, "\u200d": ZERO_WIDTH_JOINER}

_CASED, _LETTER = "[a-zVC]", "[a-zVCHL0]"
_GOES_ON = "[a-zVCHL0M]"
_WORD = rf"""
    FF? | E(?:ZE)*
    | (?P<initials> [a-z] (?:\.[a-z](?!{_GOES_ON}))+ )
    | [a-z]\#(?!{_GOES_ON})
    | (?:{"|".join(ELIDED)}) (?='[{VOWELS}])
    | (?={_LETTER}) (?:
        {_CASED}M*-(?=0) | 0[.,](?=0) | l\N{{MIDDLE DOT}}(?=l(?!M)) | HM*"(?=H)
        | {_GOES_ON} | ['_Z](?={_GOES_ON})
    )+ (?: (?<=[a-z]) \+\+ (?![a-zVC+]) )?
"""


def spelled(text: str, keep_case: bool, version: int) -> str:
    if version > 1 and not text.isascii():
        text = re.sub(_VARIANT, _plain_letters, text).replace(_GERESH, "'").replace(_ACUTE, "'")
        if '"' in text:
            text = re.sub(_TYPED_GERSHAYIM, rf"\1{_GERSHAYIM}", text)
    return normalized(text, keep_case)


def _plain_letters(variant: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", variant[0])
    return variant[0] if " " in plain else plain


def shape_of(character: str, version: int) -> str:
    category = unicodedata.category(character)
    if character in _JOINERS:
        return _JOINERS[character]
    if character in APOSTROPHES or (character in (_GERESH, _ACUTE) and version > 1):
        return APOSTROPHE if version > 1 else JOINER
    if _is_invisible(character, category):
        return INVISIBLE
    if category[0] == "M":
        return MARK
    if category[0] in "LN":
        return _letter_shape(character, category) if version > 1 else OTHER_LETTER
    return _symbol_shape(character) if version > 1 else SEPARATOR


def _is_invisible(character: str, category: str) -> bool:
    """Soft hyphens, direction marks and the like, which must neither split nor change a word."""
    if category == "Mn":
        return "VARIATION SELECTOR" in unicodedata.name(character, "")
    return category == "Cf" and character != "\N{ZERO WIDTH SPACE}"


def _letter_shape(character: str, category: str) -> str:
    if category == "Nd":
        return DIGIT
    plain = spelled(character, False, 2)
    if len(plain) == 1 and plain.isascii():
        return plain
    if category in ("Ll", "Lu", "Lt"):
        return VOWEL if unicodedata.normalize("NFD", plain)[0] in VOWELS + "æœ" else CONSONANT
    return HEBREW if "\u05d0" <= plain[0] <= "\u05ea" else OTHER_LETTER


def _symbol_shape(character: str) -> str:
    if character in PUNCTUATION:
        return character
    if character == _GERSHAYIM:
        return '"'
    if ord(character) in _SKIN_TONES:
        return INVISIBLE
    if ord(character) in _HALF_FLAGS:
        return HALF_FLAG
    return EMOJI if re.match(_EMOJI, character) else SEPARATOR


def words_of(text: str, version: int) -> list[str]:
    """The words of a query, not yet spelled. The kernel cuts the same, but would load numba.

    It knows no markup, addresses or segmenters.
    """
    shaped = [(one, shape_of(one, version)) for one in text]
    text = "".join(one for one, shape in shaped if shape != INVISIBLE)
    shapes = "".join(shape for _, shape in shaped if shape != INVISIBLE)
    return [
        text[word.start() : word.end()] + "." * bool(word["initials"])
        for word in re.finditer(_WORD, shapes, re.VERBOSE)
    ]
