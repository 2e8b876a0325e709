"""Japanese, cut into UniDic's short words by MeCab."""

import shlex
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

KANA = "\u3041-\u3096\u3099\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff"
ITERATION_MARKS = "\u3005\u3006"
# A tagger keeps the state of its last sentence.
_LOCK = Lock()


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    # Named outright, or another dictionary on the machine would change the words.
    folder = Path(unidic_lite.DICDIR)
    arguments = ["-Owakati", "-r", str(folder / "mecabrc"), "-d", str(folder)]
    return fugashi.GenericTagger(shlex.join(arguments))


def cut_japanese(runs: list[str]) -> list[str]:
    with _LOCK:
        return list(map(_tagger().parse, runs))
