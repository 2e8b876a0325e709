import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordvec_cli.text.tokenizers.markup import without_markup


def stripped(text):
    return bytes(without_markup(f"{text}\n".encode())).decode()[:-1]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("film<br /><BR>see", "film  see"),
        ('<p class="a>b" hidden>x</p><font size=2>', " x  "),
        ("<!DOCTYPE html><?xml a?><!-- <b> x -->y", "   y"),
        ("<script src='a'>if (a<b) c</script>x<STYLE>p {}</style>", " x "),
        (
            "caf&eacute; &Eacute; it&#39;s it&#x27;s it&#146;s &amp;quot;",
            "café É it's it's it’s \"",
        ),
        ("a&#10;b&#0;c&#xD800;d&#99999999999999999999;e&NewLine;f", "a b c d e f"),
        ("&lt;b&gt;", "<b>"),
        ("<o:p>hi</o:p><st1:City>", " hi  "),
    ],
)
def test_markup_goes(text, plain):
    assert stripped(text) == plain


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a<b and c>d, or x<y and z=3 or w>2",
        "vector<int> <unk> <3 <ann@example.com>",
        "list<std::string> <mailto:ann> <a:>",
        "AT&T R&D; &nothing; &#; &#x; &#12a; &amp",
        '<a\nhref="x"> <!-- a\nb -->',
    ],
)
def test_other_text_loses_nothing(text):
    assert stripped(text) == text


NAME = r"[a-z][-a-z0-9:_]*+"
ATTRIBUTE = rf""" *+{NAME}(?: *+= *+("[^"<\n]*+"|'[^'<\n]*+'|(?!["'])[^\s<>"']*+)|(?! *=))"""
MARKUP = re.compile(
    rf"<!--.*?-->|<(?P<closes>/?)(?P<name>{NAME})(?P<attributes>(?:{ATTRIBUTE})*+) *(?P<empty>/?)>"
    r"|&(?:amp;)*(?P<entity>amp|lt|#65);"
)


def plainly_stripped(text):
    place, out = 0, ""
    while place < len(text):
        match = MARKUP.match(text, place)
        if match and match["name"]:
            values = [one[1] for one in re.finditer(ATTRIBUTE, match["attributes"])]
            is_quoted = any(value and value[0] in "\"'" for value in values)
            is_marked = (
                values or match["closes"] or match["empty"] or match["name"] in ("b", "script")
            )
            if not is_marked or (None in values and not is_quoted):
                match = None
        if not match:
            place, out = place + 1, out + text[place]
            continue
        place = match.end()
        out += html.unescape(f"&{match['entity']};") if match["entity"] else " "
        if match["name"] == "script" and not match["closes"]:
            place += len(re.match("(?:.*?</script>)?", text[place:])[0])
    return out


PIECES = [
    *"<>/=\"'  \né&",
    *("<b", "<x", " y", " y=", '"z"', "</x>", "<!--", "-->", "<script>", "</script>"),
    *("&amp;", "lt;", "#65;", "0123456789"),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_the_kernel_agrees_with_plain_python(text):
    assert stripped(text) == plainly_stripped(text)
