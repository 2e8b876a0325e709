"""Writing vectors as CSV, with the headings that pandas gives them."""

import re

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.formats.foreign.records import key_heading
from wordvec_cli.formats.foreign.rows import keyed_lines, spelled_rows
from wordvec_cli.formats.labels import check_keys
from wordvec_cli.streams.outputs import Output

# Other separators too, so that no reader has to guess which one is meant.
_NEEDS_QUOTES = re.compile(rb'[",;|\s]')


def write(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b"\0", "CSV")
    keys = [
        b'"%b"' % key.replace(b'"', b'""') if _NEEDS_QUOTES.search(key) else key
        for key in vectors.words.encoded()
    ]
    output.write(",".join([key_heading(vectors), *map(str, range(vectors.dim))]).encode() + b"\n")
    output.write_all(keyed_lines(vectors, b",", lambda rows: spelled_rows(b",", rows), keys))
