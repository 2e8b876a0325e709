"""A hint for input that was given as tokens but looks like something else."""

import re

from wordvec_cli.streams.records import is_json
from wordvec_cli.streams.tables import Dialect, Expected, find_table

_SAMPLE_BYTES = 1 << 16
_FEWEST_LINES = 5
_SENSE = re.compile(rb"[^#]+#[1-9][0-9]?")
_PUNCTUATED_WORD = re.compile(r"[^\W\d_]{2}[,.;:!?)\"]+$|[\u4e00-\u9fff][\uff0c\u3002]")


def hint_for(
    data: bytes, takes_pairs: bool, is_raw: bool = False, is_column: bool = False
) -> str | None:
    """What the start of a text suggests, or None if it looks like tokens."""
    text = data[:_SAMPLE_BYTES].decode(errors="ignore")
    lines = [line for line in text.split("\n")[:-1] if line.strip()]
    if is_json([text]) and not is_column:
        return (
            "the input looks like a table in JSON; --column NAME reads one column of it, "
            "and --column 1 reads lists of tokens"
        )
    if len(lines) >= _FEWEST_LINES and not is_column:
        if takes_pairs and all(line.count("\t") == 1 and " " not in line for line in lines):
            return "the input looks like (word, context) pairs; if it is, add --pairs"
        if _is_table(lines):
            return "the input looks like a table; --column NAME reads one column of it"
    tokens = text.split()
    punctuated = sum(bool(_PUNCTUATED_WORD.search(token)) for token in tokens[:2000])
    if not is_raw and punctuated > max(2, 0.03 * min(len(tokens), 2000)):
        return "the input looks like raw prose; add --tokenize to split off its punctuation"
    return None


def looks_tagged(data: bytes) -> bool:
    """Whether it is what `wv senses tag` writes."""
    tokens = data[:_SAMPLE_BYTES].split()
    return sum(bool(_SENSE.fullmatch(token)) for token in tokens) > max(2, 0.1 * len(tokens))


def _is_table(lines: list[str]) -> bool:
    if all(line.startswith("{") for line in lines):
        return True
    expected = Expected(least_share=0.9)
    for separator in "\t,;":
        table = find_table(lines, "", expected, Dialect(separator))
        # Prose has commas too, but a space follows each. Tokens may stand between tabs.
        is_marked = (
            any(" " in line for line in lines)
            if separator == "\t"
            else re.search(rf"{separator}\S", lines[0])
        )
        if table and is_marked and table.first_line <= 2:
            return True
    return False
