import re
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.text.word_table import WordTable

# Lengths on both sides of the key's two words and of the 64-byte scan, with shared beginnings.
pieces = st.sampled_from(
    [
        " ",
        "\n",
        "\t",
        "\v",
        "\x1c",
        "\xa0",
        "a",
        "b",
        "é",
        "x" * 7,
        "x" * 8,
        "x" * 15,
        "x" * 63,
        " " * 70,
    ]
)


def spelled(table, ids):
    words = table.vocabulary().encoded()
    return [b"\n" if word == LINE_END else words[word] for word in ids]


@given(st.lists(pieces, max_size=80).map("".join))
def test_ids_spell_the_text_and_counts_match(text):
    table, data = WordTable(), text.encode()
    assert spelled(table, table.number(data)) == re.findall(rb"\S+|\n", data)
    found = table.vocabulary()
    assert dict(zip(found.encoded(), found.counts.tolist(), strict=True)) == Counter(data.split())


def test_the_table_grows_within_one_block():
    words = [b"%d" % number * (1 + number % 7) for number in range(150_000)] * 2
    table = WordTable()
    assert spelled(table, table.number(b" ".join(words))) == words
    assert len(table) == len(set(words))


def test_absorbing_adds_counts():
    first, second = WordTable(), WordTable()
    first.number(b"a b b")
    second.number(b"c b c c")
    assert first.absorb(second.vocabulary()).tolist() == [2, 1]
    assert np.array_equal(first.vocabulary().counts, [1, 3, 3])
