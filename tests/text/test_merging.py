from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.text.merging import sum_vocabularies

KEYS = st.lists(st.sampled_from([b"a", b"61", b" ", b"\0", b"\x01", b"\n", b"\xff"]), max_size=3)


@given(st.lists(st.dictionaries(KEYS.map(b"".join), st.integers(0, 2**50)), min_size=1, max_size=4))
def test_any_keys_add_up_in_the_order_of_first_sight(parts):
    wanted = Counter()
    for part in parts:
        wanted.update(part)
    total = sum_vocabularies(
        Vocabulary.of(list(part), np.array(list(part.values()), np.int64)) for part in parts
    )
    assert list(zip(total.encoded(), total.counts, strict=True)) == list(wanted.items())
