import io
from contextlib import suppress

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import wordvec_cli as api

BANNER = "%%MatrixMarket matrix coordinate {} general\n"
COUNTS = st.sampled_from([0, 0, 1, 2.5, 1e-7, 3e11])


def dense(path):
    return api.load_matrix(path).to_scipy().toarray()


@given(arrays(float, (3, 3), elements=COUNTS).filter(np.any), st.booleans(), st.booleans())
def test_what_scipy_writes_is_read(write, matrix, is_sparse, is_symmetric):
    matrix = matrix + matrix.T if is_symmetric else matrix
    scipy.io.mmwrite(data := io.BytesIO(), scipy.sparse.coo_array(matrix) if is_sparse else matrix)
    assert np.array_equal(dense(write(data.getvalue())), matrix)


@given(
    st.sampled_from(["real", "integer", "Double"]),
    st.lists(st.sampled_from(["7", "+7.", ".25", "1e+03", "2.5E-1", "4d2", "007"]), min_size=1),
    st.sampled_from([" ", "\t", "   "]),
    st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n  "]),
    st.sampled_from(["", "\ufeff", "\n"]),
    st.booleans(),
)
@settings(max_examples=200)
def test_any_spelling_gives_the_whole_numbers(write, field, values, gap, end, start, is_ended):
    lines = [BANNER.format(field).strip(), "% a remark", f"1{gap}{len(values)}{gap}{len(values)}"]
    lines += [gap.join(["1", str(column), value]) for column, value in enumerate(values, 1)]
    found = dense(write(start + end.join(lines) + end * is_ended))
    assert found.tolist() == [[float(value.replace("d", "e")) for value in values]]


@pytest.mark.parametrize(
    ("field", "body", "message"),
    [
        ("real", "%\n2 2 2\n1 1 1\n2 2 3,5\n", "line 5: expected a row, a column and a number"),
        ("real", "2 2 1\n1 1 3e", "line 3"),
        ("real", "2 2 1\n1 2.5\n", "line 3"),
        ("real", "2 2 1\n1 1 1 1\n", "line 3"),
        ("real", "2 2 1\n-1 1 1\n", "line 3"),
        ("real", "%\n%\n2 2 1\n0 1 1\n", "Line 5"),
        ("real", "2 2 1\n1 4294967297 1\n", "Line 3"),
        ("real", "2 2 1\n1 1 1\n2 2 1\n", "Too many"),
        ("real", "2 2 3\n1 1 1\n", "Truncated"),
        ("real", "2 2 1\n1 1 -1\n", "not negative"),
        ("real", "2 4294967298 1\n1 1 1\n", "line 2: expected the numbers of rows"),
        ("real", "2 -2 1\n1 1 1\n", "line 2"),
        ("real", "0 0 0\n", "no counts"),
        ("real", "", "cut off"),
        ("pattern", "2 2 1\n1 1 5\n", "says pattern"),
        ("complex", "2 2 1\n1 1 5 1\n", "complex"),
    ],
)
def test_a_fault_is_named(write, field, body, message):
    with pytest.raises(api.WvError, match=message):
        dense(write(BANNER.format(field) + body))


def test_a_symmetric_matrix_must_be_square(write):
    with pytest.raises(api.WvError, match="cannot be 3 x 1"):
        dense(write("%%MatrixMarket matrix array real symmetric\n3 1\n1\n2\n3\n"))


@given(st.integers(0, 15), st.text("0123 \n.e-+\0,%", max_size=3), st.integers(0, 3))
@settings(max_examples=500)
def test_changed_entries_are_read_as_python_reads_them_or_refused(write, place, new, removed):
    body = "1 2 1.5\n3 1 2e1\n"
    body, wanted = body[:place] + new + body[place + removed :], np.zeros((3, 3))
    with suppress(api.WvError):
        found = dense(write(BANNER.format("real") + "3 3 2\n" + body))
        for row, column, value in filter(None, map(str.split, body.split("\n"))):
            wanted[int(row) - 1, int(column) - 1] += float(value)
        assert np.array_equal(found, wanted)
