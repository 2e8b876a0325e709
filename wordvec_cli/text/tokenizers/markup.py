"""HTML in raw text: the names that the kernel knows, and where a block may not end."""

import re
from functools import cache
from html.entities import html5

import numpy as np

from wordvec_cli.kernels import markup as kernels
from wordvec_cli.kernels.characters import key_of

# Only a bare opening tag needs a known name, so that `<unk>` and `vector<int>` keep their words.
_ELEMENTS = """
    a abbr address article aside audio b big blockquote body br button caption center cite code col
    colgroup dd del details dfn div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4
    h5 h6 head header hr html i iframe img input ins kbd label legend li main mark math nav nobr
    noscript nowiki ol option p picture pre q ref s samp script section select small span strike
    strong style sub summary sup svg table tbody td textarea tfoot th thead time title tr tt u ul
    var video wbr
"""
_HIDDEN = {b"<!--": b"-->", b"<script": b"</script>", b"<style": b"</style>"}
_CLOSED_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*+"|'[^']*+')*+>""")
_TAG_START = re.compile(rb"<[a-z/!?]")


@cache
def _names() -> kernels.Names:
    named = {name[:-1]: one for name, one in html5.items() if name[-1] == ";" and len(one) == 1}
    # Browsers read these numbers as Windows does: `&#146;` is an apostrophe.
    named |= {f"#{byte}": bytes([byte]).decode("cp1252", "replace") for byte in range(128, 160)}
    keys, points = zip(
        *sorted((key_of(name), ord(one)) for name, one in named.items()), strict=True
    )
    elements = sorted(map(key_of, _ELEMENTS.split()))
    return kernels.Names(
        np.array(elements, np.int64), np.array(keys, np.int64), np.array(points, np.int32)
    )


def without_markup(block: bytes) -> memoryview:
    if b"<" not in block and b"&" not in block:
        return memoryview(block)
    out, searched = np.empty(len(block), np.uint8), np.zeros(kernels.HIDDEN_KINDS, np.int64)
    size = kernels.strip_markup(np.frombuffer(block, np.uint8), _names(), searched, out)
    # The kernels take their text with one type.
    return out.data[:size].toreadonly()


def may_end_in_markup(line: bytes) -> bool:
    """Whether what follows this start of a line could close a tag, a comment or a script."""
    if b"<" not in line:
        return False
    # A script's opening tag and its content may each be as long as markup can be.
    tail = line[-2 * kernels.LONGEST_MARKUP - len(b"<script") :].lower()
    for opening, closing in _HIDDEN.items():
        if (start := tail.rfind(opening)) >= 0 and tail.find(closing, start + len(opening)) < 0:
            return True
    start = max(tail.rfind(b"<"), 0)
    return bool(_TAG_START.match(tail, start)) and not _CLOSED_TAG.match(tail, start)
