import gzip
import os
import shutil
import tempfile
from contextlib import redirect_stdout
from io import DEFAULT_BUFFER_SIZE, StringIO
from pathlib import Path

import pytest

from wordvec_cli.errors import ReaderLeft, UsageError, WvError
from wordvec_cli.streams.logs import Log
from wordvec_cli.streams.outputs import open_output


@pytest.fixture
def abandoned_pipe():
    """A path to a pipe, and the function by which its reader leaves."""
    reading_end, writing_end = os.pipe()
    yield f"/dev/fd/{writing_end}", lambda: os.close(reading_end)
    os.close(writing_end)


@pytest.mark.parametrize(
    "mishap", [lambda path: path.mkdir(), lambda path: shutil.rmtree(path.parent)]
)
@pytest.mark.parametrize(("name", "decode"), [("model", bytes), ("model.gz", gzip.decompress)])
def test_a_finished_file_that_cannot_take_its_name_is_kept(
    tmp_path, monkeypatch, mishap, name, decode
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / "models" / name
    path.parent.mkdir()

    def write():
        with open_output(path) as output:
            output.write(b"hours of work")
            mishap(path)

    with pytest.raises(WvError, match="cannot be written") as caught:
        write()
    assert decode(Path(str(caught.value).split("kept as ")[1]).read_bytes()) == b"hours of work"


@pytest.mark.parametrize("name", ["x" * 300, "loop", "file/below", ""])
def test_a_name_that_no_file_can_take_is_refused_on_opening(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    os.symlink("loop", "loop")
    Path("file").touch()
    with pytest.raises(WvError), open_output(name):
        pytest.fail("the work began")


@pytest.mark.parametrize("name", ["model", "model.gz"])
def test_all_of_a_file_is_synced_before_its_rename_and_its_folder_after(
    tmp_path, monkeypatch, name
):
    path, synced = tmp_path / name, []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file), path.exists())))
    with open_output(path) as output:
        output.reach_disk()
        output.write(b"model")
    (file, was_named_before), (folder, was_named_after) = synced
    assert (file.st_ino, file.st_size) == (path.stat().st_ino, path.stat().st_size)
    assert os.path.samestat(folder, tmp_path.stat())
    assert (was_named_before, was_named_after) == (False, True)


def test_a_reader_that_leaves_ends_the_job_only_if_no_other_output_waits(tmp_path, abandoned_pipe):
    pipe, leave = abandoned_pipe
    with open_output(pipe) as text:
        leave()
        with open_output(tmp_path / "map") as file:
            text.write(bytes(2 * DEFAULT_BUFFER_SIZE))
            file.write(b"map")
        with pytest.raises(ReaderLeft):
            text.write(bytes(2 * DEFAULT_BUFFER_SIZE))
    assert (tmp_path / "map").read_bytes() == b"map"


def test_a_file_is_replaced_while_python_redirects_its_standard_output(write):
    path = write("old")
    with redirect_stdout(StringIO()), open_output(path) as output:
        output.write(b"new")
    assert Path(path).read_text() == "new"


def test_a_log_replaces_the_old_one_at_its_first_line_and_outlives_a_failure(write):
    path, seen = Path(write("an earlier run\n")), []

    def run():
        with Log(str(path)) as log:
            for line in ("one", "two"):
                seen.append(path.read_text())
                log.write(line)
            raise WvError("diverged")

    with pytest.raises(WvError, match="diverged"):
        run()
    assert [*seen, path.read_text()] == ["an earlier run\n", "one\n", "one\ntwo\n"]
    with pytest.raises(UsageError, match="also an input"):
        Log(str(path), [path])


def test_a_log_that_fails_says_so_once_unless_its_reader_left(abandoned_pipe, notes):
    pipe, leave = abandoned_pipe
    with Log(pipe) as unread, Log("/dev/full") as full:
        leave()
        for log in (unread, full) * 2:
            log.write("epoch")
    (note,) = notes
    assert note.startswith("/dev/full: cannot be written: No space left")
