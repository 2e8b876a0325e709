"""Chinese, which puts no spaces between its words and has two scripts."""

import re
from functools import cache
from typing import Any

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.extras import has_extra, how_to_install, need_extra

HAN_RUN = re.compile("([\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+)")
_BYTES_PER_CHARACTER = 3
_MOST_STRAY_SHARE = 0.2
_MARK = "\0"


@cache
def _converter() -> Any:
    need_extra("zh", "--simplified")
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    converter = _converter()
    return HAN_RUN.sub(lambda run: converter.convert(run[0]), text)


@cache
def _can_segment() -> bool:
    return has_extra("zh")


@cache
def _note_strays() -> None:
    progress.note(f"stray Chinese is cut into characters; words need {how_to_install('zh')}")


def segment(passages: list[str], block_bytes: int) -> list[str]:
    """Put spaces around the Chinese words in some passages of tokens from one block of text."""
    parts = HAN_RUN.split(_MARK.join(passages))
    runs = parts[1::2]
    if not runs:
        return passages
    if _can_segment():
        import rjieba

        words = " ".join(rjieba.cut("\n".join(runs))).split(" \n ")
    elif _BYTES_PER_CHARACTER * sum(map(len, runs)) > _MOST_STRAY_SHARE * block_bytes:
        raise WvError(
            f"cutting Chinese into words needs {how_to_install('zh')}; or use --bpe. "
            "Text that is segmented already needs no tokenising"
        )
    else:
        _note_strays()
        words = list(map(" ".join, runs))
    parts[1::2] = words
    return [_tidy(passage) for passage in " ".join(parts).split(_MARK)]


def _tidy(tokens: str) -> str:
    """Without the spaces that were put beside others, or beside a line end."""
    tokens = tokens.replace("   ", " ").replace("  ", " ")
    return tokens.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
