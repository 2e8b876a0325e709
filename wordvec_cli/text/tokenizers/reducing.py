"""Fewer distinct words: dropping stop words, and stemming."""

import re
from collections.abc import Callable, Iterable

from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.text import read_lines

# Snowball's lists comment with a bar, and a vocabulary has its counts after a tab.
_NO_WORDS = re.compile(r"^#(\s.*)?$|[|\t].*")


def read_stop_words(path: PathLike, cut: Callable[[bytes], bytes]) -> bytes:
    """Cut as the text will be; sorted, a word a line, so that equal lists give equal bytes."""
    text = "".join(_NO_WORDS.sub("", line.strip()) + "\n" for line in read_lines(path))
    if not (words := set(cut(text.encode()).split())):
        raise WvError(f"{display_name(path)} holds no stop words")
    return b"\n".join(sorted(words))


def check_language(language: str) -> None:
    import Stemmer

    if language not in (known := Stemmer.algorithms()):
        raise UsageError(f"--stem knows no {quoted(language)}; it takes {', '.join(known)}")


def stems_of(words: Iterable[str], language: str | None) -> list[str]:
    if language is None:
        return list(words)
    import Stemmer

    # Threads cannot share a stemmer. It needs no cache, since each word comes once.
    stem = Stemmer.Stemmer(language, 0).stemWord
    # A host or an abbreviation has no ending to lose.
    return [word if "." in word else stem(word) or word for word in words]
