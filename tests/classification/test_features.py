"""Tokens, features and labels, against plain Python."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.text.features import FeatureIndex
from wordvec_cli.text.labelled import without_labels
from wordvec_cli.text.tokenizers.symbols import SymbolCutter

WORDS = st.text("abé中", min_size=1, max_size=6)
LINES = st.lists(st.lists(WORDS, max_size=30), min_size=1, max_size=6)
CUT = SymbolCutter(keep_case=False)


def as_tokens(lines):
    return "".join(" ".join(line) + "\n" for line in lines).encode()


def ngrams_of(word, shortest, longest):
    spaced = f" {word} "
    found = (
        spaced[at : at + size]
        for at in range(len(word) + 1)
        for size in range(shortest, longest + 1)
        if at + size <= len(spaced)
    )
    return [ngram for ngram in found if ngram != " "]


@given(LINES)
def test_a_line_has_its_distinct_words_and_pairs(lines):
    (starts, ids, weights), *_ = FeatureIndex().add(as_tokens(lines))
    numbers = {}
    for line, (start, end) in zip(lines, pairwise(starts), strict=True):
        pairs = list(pairwise([None, *line, None]))
        items = [one for both in zip(line, pairs, strict=False) for one in both]
        counts = Counter(items + pairs[-1:] * bool(line))
        assert ids[start:end].tolist() == [numbers.setdefault(one, len(numbers)) for one in counts]
        assert np.allclose(weights[start:end], 1 + np.log(list(counts.values())))


@given(st.lists(WORDS, min_size=1, max_size=5), WORDS, st.integers(1, 3), st.integers(3, 5))
def test_an_unknown_word_gives_its_known_ngrams(known, word, shortest, longest):
    index, numbers = FeatureIndex(), {}
    added = index.add_ngrams(as_tokens([one] for one in known), (shortest, longest))
    ngrams = [ngram for one in known for ngram in ngrams_of(one, shortest, longest)]
    assert added.ids.tolist() == [numbers.setdefault(one, len(numbers)) for one in ngrams]
    found, _, misses = FeatureIndex(index.keys).find(as_tokens([[word]]), (shortest, longest))
    wanted = [numbers[one] for one in ngrams_of(word, shortest, longest) if one in numbers]
    assert found.ids.tolist() == wanted
    assert misses.tolist() == [[0, 1, 2, len(ngrams_of(word, shortest, longest)) - len(wanted)]]


@given(st.lists(st.sampled_from(["__label__", "_", "__label_", "é", " ", "\t", "\n", "x" * 70])))
def test_labels_leave_the_text(parts):
    lines, label = "".join([*parts, "\n"]).encode(), re.compile(rb"(?<!\S)__label__(\S*)")
    text, labels = without_labels(lines)
    assert text == label.sub(lambda found: b" " * len(found[0]), lines)
    wanted = [b" ".join(label.findall(line)).split() for line in lines.split(b"\n")]
    assert [line.split() for line in labels.split(b"\n")] == wanted


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("What's $5.50, OK?!", "what's $ 5 . 50 , ok ? !"),
        ("<b>me@x.org</b>", "< b > me @ x . org < / b >"),
        ("我爱Ｗｖ。 ภาษาไทย", "我 爱 wv 。 ภาษาไทย"),
        ("CAFE\N{COMBINING ACUTE ACCENT} ΟΔΟΣ", "café οδος"),
    ],
)
def test_symbols_are_tokens(text, tokens):
    assert CUT(f"{text}\n".encode()).decode() == f"{tokens}\n"


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\n\r")), max_size=5))
def test_any_text_keeps_its_lines(lines):
    tokens = CUT("".join(f"{line}\n" for line in lines).encode())
    assert len(FeatureIndex().add(tokens).bags.starts) == len(lines) + 1
