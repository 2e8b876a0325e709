"""Scripts that put no spaces between words: which segmenter takes each run of them."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.extras import has_extra, how_to_install
from wordvec_cli.text.chinese import HAN, HAN_RUN, cut_chinese, simplify
from wordvec_cli.text.japanese import ITERATION_MARKS, KANA, cut_japanese
from wordvec_cli.text.thai import THAI, cut_thai

_BYTES_PER_CHARACTER = 3
_MOST_STRAY_SHARE = 0.2
# Chinese borrows a kana here and there.
_LEAST_KANA_SHARE = 0.1
_MARK = "\0"
# MeCab and nlpO3 take quadratic time or worse on an endless run, which no sentence is.
_LONGEST_RUN = 1000

HAS_KANA = re.compile(f"[{KANA}]")
HAN_OR_KANA = re.compile(f"[{HAN}{KANA}{ITERATION_MARKS}]")
UNSPACED_RUN = re.compile(f"({HAN_OR_KANA.pattern}+|[{THAI}]+)")
_THAI = re.compile(f"[{THAI}]")
_NOT_HAN = re.compile(f"[{KANA}{ITERATION_MARKS}{THAI}]")
_STRAY_WORD = re.compile(f"[{HAN}]|[^{HAN}]+")

type Cut = Callable[[list[str]], list[str]]


class _Language(NamedTuple):
    name: str
    extra: str
    cut: Cut


def _in_stretches(cut: Cut, runs: list[str]) -> list[str]:
    return [
        " ".join(cut([run[at : at + _LONGEST_RUN] for at in range(0, len(run), _LONGEST_RUN)]))
        for run in runs
    ]


_CHINESE = _Language("Chinese", "zh", cut_chinese)
_JAPANESE = _Language("Japanese", "ja", partial(_in_stretches, cut_japanese))
_THAI_LANGUAGE = _Language("Thai", "th", partial(_in_stretches, cut_thai))


class Segmenter(NamedTuple):
    runs: re.Pattern[str]
    simplified: bool
    japanese: bool

    def __call__(self, passages: list[str], block_bytes: int) -> list[bytes]:
        """Put spaces around the words in some passages of tokens from one block of text.

        If there is kana, no two passages lie in the same line.
        """
        text = _MARK.join(passages)
        parts = self.runs.split(text)
        if len(parts) == 1:
            return [passage.encode() for passage in passages]
        if self.runs is HAN_RUN or not (self.japanese or _NOT_HAN.search(text)):
            parts[1::2] = self._cut(_CHINESE, parts[1::2], block_bytes)
        else:
            for language, places in self._languages(parts).items():
                cut = self._cut(language, [parts[place] for place in places], block_bytes)
                for place, words in zip(places, cut, strict=True):
                    parts[place] = words
        parts[::2] = map(_apart, parts[::2])
        return [passage.strip(b" ") for passage in "".join(parts).encode().split(_MARK.encode())]

    def _languages(self, parts: list[str]) -> dict[_Language, list[int]]:
        """The places of each language's runs. Kanji look Chinese, so their line decides."""
        found: dict[_Language, list[int]] = {}
        lines: list[list[int]] = [[]]
        for place in range(1, len(parts), 2):
            if "\n" in parts[place - 1] or _MARK in parts[place - 1]:
                lines.append([])
            if _THAI.match(parts[place]):
                found.setdefault(_THAI_LANGUAGE, []).append(place)
            else:
                lines[-1].append(place)
        for line in filter(None, lines):
            text = "".join(parts[place] for place in line)
            has_kana = len(HAS_KANA.findall(text)) >= _LEAST_KANA_SHARE * len(text)
            found.setdefault(_JAPANESE if self.japanese or has_kana else _CHINESE, []).extend(line)
        return found

    def _cut(self, language: _Language, runs: list[str], block_bytes: int) -> list[str]:
        if self.simplified and language is _CHINESE:
            runs = list(map(simplify, runs))
        if _can_segment(language.extra):
            return language.cut(runs)
        if _BYTES_PER_CHARACTER * sum(map(len, runs)) > _MOST_STRAY_SHARE * block_bytes:
            raise WvError(
                f"cutting {language.name} into words needs {how_to_install(language.extra)}; "
                "or use --bpe. Text that is segmented already needs no tokenising"
            )
        _note_strays(language)
        return [" ".join(_STRAY_WORD.findall(run)) for run in runs]


@cache
def _can_segment(extra: str) -> bool:
    return has_extra(extra)


@cache
def _note_strays(language: _Language) -> None:
    fate = "is cut into characters" if language is _CHINESE else "is not cut into words"
    progress.note(f"stray {language.name} {fate}; words need {how_to_install(language.extra)}")


@lru_cache(maxsize=1024)
def _apart(between: str) -> str:
    """What stands between two runs, with a space at each end that would touch one."""
    if not between:
        return " "
    return " " * (between[0] not in " \n") + between + " " * (between[-1] not in " \n")
