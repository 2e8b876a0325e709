"""Chinese, which puts no spaces between its words and has two scripts."""

import re
from functools import cache, lru_cache
from typing import Any

from wordvec_cli import progress
from wordvec_cli.core.tiles import tiles
from wordvec_cli.errors import WvError
from wordvec_cli.extras import has_extra, how_to_install, need_extra

HAN_RUN = re.compile("([\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+)")
_BYTES_PER_CHARACTER = 3
_MOST_STRAY_SHARE = 0.2
_RUNS_AT_ONCE = 1000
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


def segment(passages: list[str], block_bytes: int) -> list[bytes]:
    """Put spaces around the Chinese words in some passages of tokens from one block of text."""
    parts = HAN_RUN.split(_MARK.join(passages))
    runs = parts[1::2]
    if not runs:
        return [passage.encode() for passage in passages]
    if _can_segment():
        import rjieba

        batches = ("\n".join(runs[span]) for span in tiles(len(runs), _RUNS_AT_ONCE))
        parts[1::2] = [run for text in batches for run in " ".join(rjieba.cut(text)).split(" \n ")]
    elif _BYTES_PER_CHARACTER * sum(map(len, runs)) > _MOST_STRAY_SHARE * block_bytes:
        raise WvError(
            f"cutting Chinese into words needs {how_to_install('zh')}; or use --bpe. "
            "Text that is segmented already needs no tokenising"
        )
    else:
        _note_strays()
        parts[1::2] = map(" ".join, runs)
    parts[::2] = map(_apart, parts[::2])
    return [passage.strip(b" ") for passage in "".join(parts).encode().split(_MARK.encode())]


@lru_cache(maxsize=1024)
def _apart(between: str) -> str:
    """What stands between two runs, with a space at each end that would touch one."""
    return " " * (between[:1] not in " \n") + between + " " * (between[-1:] not in " \n")
