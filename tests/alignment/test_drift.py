from dataclasses import replace

import numpy as np
import pytest

from tests.support import make_vectors, rotation
from wordvec_cli.alignment.drift import drift
from wordvec_cli.core.storage import Storage

SIZE, DIM = 2000, 32


def two_runs():
    """Topics of 40 words. Noise is the larger beside a rare word's or a short vector's meaning."""
    random = np.random.default_rng(0)
    meanings = np.tile(random.normal(size=(50, DIM)), (40, 1)) + random.normal(0, 0.6, (SIZE, DIM))
    meanings *= random.lognormal(0, 0.4, (SIZE, 1))
    return meanings + random.normal(size=(2, SIZE, DIM)) * np.linspace(0.1, 0.2, SIZE)[:, None]


def files(old, new):
    return [
        make_vectors({f"w{n}": row for n, row in enumerate(rows)})
        for rows in (old, new @ rotation(DIM))
    ]


def flagged(old, new):
    return {int(change.word[1:]) for change in drift(old, new, SIZE) if change.score > 0}


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.65])
def test_the_words_that_changed_are_flagged_however_many_they_are(share):
    old, new = two_runs()
    moved = np.flatnonzero(np.random.default_rng(1).random(SIZE) < share)
    new[moved] = new[np.random.default_rng(2).permutation(moved)]
    found = flagged(*files(old, new))
    assert found <= set(moved)
    assert len(found) >= 0.85 * len(moved)


def test_a_topic_that_moves_as_one_keeps_its_meaning():
    old, new = two_runs()
    new[::50] *= -1
    assert not flagged(*files(old, new))


def test_a_sorted_file_takes_its_frequencies_from_the_other():
    old, new = files(*two_runs())
    order = np.argsort(list(new.words))
    words = [one.words.with_counts(np.zeros(SIZE, np.int64)) for one in (old, new)]
    old, usual = replace(old, words=words[0]), replace(new, words=words[1])
    alphabetical = replace(new, words=words[1].take(order), storage=Storage(new.rows()[order]))
    found, wanted = (
        {change.word: change.score for change in drift(old, one, SIZE)}
        for one in (alphabetical, usual)
    )
    assert found == pytest.approx(wanted, abs=1e-4)


def test_a_note_says_when_noise_hides_everything(notes):
    old, new = two_runs()
    assert not flagged(*files(old, old)) | flagged(
        *files(old, np.random.default_rng(1).permutation(new))
    )
    assert ["may hide" in note for note in notes] == [False, True]
