"""Thai, cut into the words of PyThaiNLP's dictionary by nlpO3."""

from functools import cache
from importlib.metadata import distribution
from threading import Lock

from wordvec_cli.errors import WvError
from wordvec_cli.extras import how_to_install

THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
_LOCK = Lock()


@cache
def _dictionary() -> str:
    """The name under which nlpO3 knows it."""
    import nlpo3

    # Importing PyThaiNLP is slow, and may make a folder in the user's home.
    path = str(distribution("pythainlp").locate_file("pythainlp/corpus/words_th.txt"))
    if not nlpo3.load_dict(path, __name__)[1]:
        raise WvError(f"{path}: cannot load the Thai dictionary; reinstall {how_to_install('th')}")
    return __name__


def cut_thai(runs: list[str]) -> list[str]:
    import nlpo3

    with _LOCK:
        name = _dictionary()
    return [" ".join(nlpo3.segment(run, name)) for run in runs]
