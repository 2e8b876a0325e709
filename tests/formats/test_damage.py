"""A damaged file gives an answer or a clear error, and never a crash."""

import hashlib
from contextlib import suppress

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import FIXTURES, two_languages
from wordvec_cli.api.vectors import wrap
from wordvec_cli.conversion.describe import describe
from wordvec_cli.errors import WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.senses.listing import list_senses
from wordvec_cli.senses.tagging import tag
from wordvec_cli.text.lines import source_of_lines

A, B = two_languages()
TRIES = 150


def use_senses(path):
    vectors = load_vectors(path)
    list_senses(vectors, "bank", 2, 1)
    source = source_of_lines(["t0w1 bank t0w2"])
    list(tag(vectors, source, False, 1))


USES = {
    "map-1.map": lambda path: api.translate(api.load_map(path), wrap(A), wrap(B), "a1"),
    "vectors-1-senses.wv": use_senses,
    "vectors-1-ngrams.wv": lambda path: api.neighbors(wrap(load_vectors(path)), "talked"),
    "vectors-4-distilled.wv": lambda path: api.embed(path, ["The kings é"]),
    "checkpoint-1": lambda path: describe(path, Labels(), verify=True),
    "checkpoint-2": lambda path: describe(path, Labels(), verify=True),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", USES)
def test_changed_bytes(tmp_path, name):
    """The digest is made right again, so that the checks behind it are reached."""
    random, original, refused = np.random.default_rng(0), (FIXTURES / name).read_bytes(), 0
    for attempt in range(TRIES):
        data = bytearray(original[:-32])
        for place in random.integers(len(data), size=random.integers(1, 4)):
            is_digit = chr(data[place]) in "0123456789"
            data[place] = random.choice(list(b"0123456789" if is_digit else b"\x00\x7f\x80\xff"))
        path = tmp_path / str(attempt)
        path.write_bytes(data + hashlib.sha256(data).digest())
        refused += 1
        with suppress(WvError):
            USES[name](path)
            refused -= 1
    assert 0 < refused < TRIES
