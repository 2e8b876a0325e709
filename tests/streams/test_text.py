import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from wordvec_cli.errors import WvError
from wordvec_cli.streams import text as text_streams
from wordvec_cli.streams.inputs import list_files
from wordvec_cli.streams.text import read_lines


@given(
    st.lists(st.text("aé中 \t\u2028\x85", max_size=12).map("x".__add__), min_size=1, max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
    st.integers(4, 11),
)
def test_any_saved_form_gives_the_same_lines(write, monkeypatch, lines, end, saved, is_ended, size):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", size)
    path = write((end.join(lines) + end * is_ended).encode(saved))
    assert list(read_lines(path, saved.removesuffix("-sig"))) == lines


def test_a_stray_carriage_return_adds_no_line(write):
    assert list(read_lines(write("a\rb\nc\n"))) == ["a b", "c"]


@pytest.mark.parametrize("content", [b"a\nb\ncaf\xe9 d\n", b"a\nb\n\0\n", b"a\nb\n\xe4\xb8"])
def test_bytes_that_are_not_text_name_their_line(write, content):
    with pytest.raises(WvError, match=r"line 3: not UTF-8 text.*--encoding"):
        list(read_lines(write(content)))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_archives_open_by_content_and_a_cut_one_is_an_error(tmp_path, write, suffix):
    lines = [str(number**3) for number in range(3000)]
    with xopen(tmp_path / f"a.{suffix}", "w", threads=0) as archive:
        archive.write("\n".join(lines))
    data = (tmp_path / f"a.{suffix}").read_bytes()
    assert list(read_lines(write(data))) == lines
    with pytest.raises(WvError, match="truncated or corrupt"):
        list(read_lines(write(data[:-20])))


def test_an_endless_token_is_refused(write):
    with pytest.raises(WvError, match="without a space"):
        list(read_lines(write(b"x" * (text_streams.LONGEST_TOKEN + 2))))


def test_a_folder_is_its_visible_files_in_order(tmp_path, write):
    wanted = [write("x", name) for name in ("a/z", "b", "c/d/e")]
    write("x", ".git/config")
    assert list_files([tmp_path]) == wanted


@given(
    st.lists(st.sampled_from([b"a", b"b" * 8, b"c" * 90, b"\n", b"\xc3", b"\xa9", "中".encode()])),
    st.sampled_from([50, 1 << 20]),
)
def test_long_runs_of_ascii_hide_no_fault(write, monkeypatch, pieces, size):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", size)
    data = b"".join([*pieces, b"\n"])
    try:
        lines = data.decode().split("\n")[:-1]
    except UnicodeDecodeError:
        with pytest.raises(WvError, match="not UTF-8"):
            list(read_lines(write(data)))
    else:
        assert list(read_lines(write(data))) == lines
