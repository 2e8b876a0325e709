"""Fewer distinct words: dropping stop words, and stemming."""

import re
from collections.abc import Callable, Iterable

from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import Expected, find_table, names_keys

# Snowball's lists comment with a bar, and a vocabulary has its counts after a tab.
_NO_WORDS = re.compile(r"^#(\s.*)?$|[|\t].*")
_TABLE = Expected(None, names_keys, "\t;,", least_share=0.9, is_ragged=True)


def read_stop_words(path: PathLike, cut: Callable[[bytes], bytes]) -> bytes:
    """Cut as the text will be; sorted, a word a line, so that equal lists give equal bytes."""
    name, lines = display_name(path), read_table_lines(path)
    # Without a header, commas may as well part the words of a list.
    if (table := find_table(lines, name, _TABLE)) and table.header and table.records:
        table.note_start(lines, name)
        lines = [row.cells[0] for row in table.rows(lines, name)]
    text = "".join(_NO_WORDS.sub("", line.strip()) + "\n" for line in lines)
    if not (words := set(cut(text.encode()).split())):
        raise WvError(f"{name} holds no stop words")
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
