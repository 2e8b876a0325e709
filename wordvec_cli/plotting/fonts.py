"""Finding fonts that can write some words."""

from collections.abc import Iterable
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_BUNDLED = "DejaVu Sans"


def fonts_for(words: Iterable[str]) -> tuple[list[str], set[str]]:
    """Families to try in turn, and the characters that none of them has."""
    families = [_BUNDLED]
    missing = _lacking(FT2Font(font_manager.findfont(_BUNDLED)), set("".join(words)))
    # The folders are searched afresh, since matplotlib's own list misses a font that is newer.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with suppress(RuntimeError, OSError, NotImplementedError):  # Bitmap fonts, broken files.
            font = FT2Font(path)
            if font.scalable and (rest := _lacking(font, missing)) != missing:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing = rest
        if not missing:
            break
    return families, missing


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}
