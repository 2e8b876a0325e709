"""Each table that wv writes reads back as its TSV does."""

from pathlib import Path

import pandas as pd
import pytest

TEXT = 'new york has 1,000 live "cats" and new york has "dogs" to o,k\n' * 9 + "has to and\n" * 40


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet"])
def test_vocabularies_and_phrases_read_back(wv, write, suffix):
    write(TEXT, "text")
    results = []
    for name in ("tsv", suffix):
        wv("vocab", "text", "--min-count", 1, "-o", f"words.{name}")
        wv("phrases", "text", "-o", f"phrases.{name}")
        results.append(
            (
                wv("merge", f"words.{name}", f"words.{name}").text,
                wv("vocab", "text", "--phrases", f"phrases.{name}").text,
            )
        )
    assert results[0] == results[1]
    assert '"cats"\t18' in results[0][0]
    assert "1,000_live" in results[0][1]


def test_info_knows_counts_in_csv(wv, write):
    write(TEXT, "text")
    wv("vocab", "text", "-o", "words.csv")
    wv("cooc", "text", "-o", "cells.csv")
    assert "vocabulary" in wv("info", "words.csv").text
    assert "matrix" in wv("info", "cells.csv").text


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"count": [3, 2, 1]}, index=["a", "b", "c"]),
        pd.DataFrame({"word": ["a", "b", "c"], "count": [3, 2, 1]}, index=[7, 1, 2]),
    ],
)
def test_an_index_in_parquet_is_the_words_or_is_left_out(wv, frame):
    frame.to_parquet("words.parquet")
    assert wv("merge", "words.parquet", "words.parquet").text == "a\t6\nb\t4\nc\t2\n"


@pytest.mark.parametrize("form", ["csv", "parquet", "feather", "json"])
def test_pairs_need_no_column(wv, form):
    frame = pd.DataFrame({"weight": [2.5, 3], "w": ["a,b", "c"], "c": ["x", "y"], "day": [1, 2]})
    getattr(frame.set_axis([7, 4]), f"to_{form}")("pairs")
    wv.shell("cat pairs | wv cooc --pairs -o cells.tsv")
    assert sorted(Path("cells.tsv").read_text().splitlines()) == ["a,b\tx\t2.5", "c\ty\t3"]


def test_a_matrix_in_parquet_reads_back(wv, write):
    for suffix in ("tsv", "parquet"):
        wv("cooc", write(TEXT, "text"), "-o", f"cells.{suffix}")
    wanted = wv("convert", "cells.tsv", "--to", "tsv").text
    assert wv("convert", "cells.parquet", "--to", "tsv").text == wanted
    assert (
        wv("convert", "-", "--to", "tsv", stdin=Path("cells.parquet").read_bytes()).text == wanted
    )
