"""Chinese, which puts no spaces between its words and has two scripts."""

import re
from functools import cache
from typing import Any

from wordvec_cli.core.tiles import tiles
from wordvec_cli.extras import need_extra

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_RUN = re.compile(f"([{HAN}]+)")
_RUNS_AT_ONCE = 1000


@cache
def _converter() -> Any:
    need_extra("zh", "--simplified")
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    converter = _converter()
    return HAN_RUN.sub(lambda run: converter.convert(run[0]), text)


def cut_chinese(runs: list[str]) -> list[str]:
    import rjieba

    batches = ("\n".join(runs[span]) for span in tiles(len(runs), _RUNS_AT_ONCE))
    return [run for text in batches for run in " ".join(rjieba.cut(text)).split(" \n ")]
