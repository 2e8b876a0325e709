import pytest

import wordvec_cli as api
from tests.support import make_vectors
from wordvec_cli.api.vectors import wrap
from wordvec_cli.queries.lookup import find_words, listed_ids

VECTORS = make_vectors({"pad": [0, 0], "Cat": [0, 0], "cat": [2, 4], "pat": [6, 0]})


@pytest.mark.parametrize("weighting", ["mean", "sif"])
def test_a_row_of_zeros_does_not_dilute_a_mean(weighting):
    padded, plain, empty = api.embed(
        wrap(VECTORS), ["pad cat pat", "cat pat", "pad"], weighting=weighting
    )
    assert padded.tolist() == plain.tolist() != empty.tolist() == [0, 0]


def test_a_row_of_zeros_is_an_absent_word():
    assert api.vector(wrap(VECTORS), "Cat").tolist() == [2, 4]
    assert find_words(VECTORS, ["pad", "Cat", "pat", "dog"]).tolist() == [-1, 2, 3, -1]
    with pytest.raises(api.UnknownWordError, match=r"row of zeros in vectors; did you mean pat\?"):
        api.vector(wrap(VECTORS), "pad")


def test_a_list_still_selects_a_row_of_zeros(write):
    assert listed_ids(VECTORS, write("pad\npat\n")).tolist() == [0, 3]
