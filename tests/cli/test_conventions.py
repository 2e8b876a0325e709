import gzip
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.support import ROYALS, WV, make_vectors, random_vectors, save
from wordvec_cli.errors import WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.streams.outputs import open_output


def test_version_help_and_completion(wv):
    assert wv("--version").text.startswith("wv 0.")
    assert "analogy" in wv().text
    request = {"_WV_COMPLETE": "complete_bash", "COMP_WORDS": "wv ana", "COMP_CWORD": "1"}
    assert wv.process(env=request).text.split() == ["analogy"]


def test_a_closed_pipe_is_quiet_for_text_and_an_error_for_a_model(wv, topics):
    assert wv.shell(f"wv pairs -q {topics} | head -1").messages == ""
    assert "closed the pipe" in wv.shell(f"wv train {topics} --epochs 1 | true", status=1).messages


def test_output_to_a_fifo_a_link_an_archive_and_an_appended_stdout(wv, write):
    write("A b\n", "in")
    wv.shell(
        "mkfifo fifo; cat fifo > copy & wv tokenize in -o fifo; wait; ln -s real link; "
        "wv tokenize in -o link; wv tokenize in -o out.gz; wv tokenize in -o /dev/stdout >> copy"
    )
    assert Path("fifo").is_fifo()
    assert Path("copy").read_text() == "a b\na b\n"
    assert Path("link").is_symlink()
    assert Path("real").read_bytes() == gzip.decompress(Path("out.gz").read_bytes()) == b"a b\n"


def test_a_bad_output_fails_before_the_input_is_read(wv, write):
    assert "no/such.wv: cannot be written" in wv.error("train", "-o", "no/such.wv", stdin=b"\0")
    assert "Is a directory" in wv.error("train", "-o", ".", stdin=b"\0")
    assert "also an input" in wv.error("tokenize", write("A", "in"), "-o", "in", status=2)


def test_a_full_disk_keeps_the_old_file(wv, write, topics):
    write("precious", "out")
    result = wv.shell(
        f"wv vocab {topics} >/dev/null; ulimit -f 1; wv vocab {topics} -o out", status=1
    )
    assert "out: cannot be written" in result.messages
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == "precious"
    assert "No space left" in wv.error("vocab", topics, "-o", "/dev/full")


def test_room_is_checked_before_the_work(tmp_path):
    with pytest.raises(WvError, match="no space left"), open_output(tmp_path / "big") as output:
        output.check_room(10**18)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_training_and_leaves_nothing(wv, topics, number, status):
    command = [WV, "train", topics, "--loss", "softmax", "--epochs", "9999", "-o", "v.wv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while "words" not in process.stderr.readline():
            assert process.poll() is None
        time.sleep(0.3)
        process.send_signal(number)
        assert process.wait(timeout=60) == status
        assert "Traceback" not in process.stderr.read()
    assert not os.listdir()


def test_binary_data_never_reaches_a_terminal(wv):
    save(make_vectors(ROYALS), "v.wv")
    assert "name a file with -o" in wv.terminal("wv convert v.wv --to word2vec-bin", status=2)


def test_words_stay_text_on_a_terminal(wv, write):
    save(make_vectors({"a": [1, 0], "[bold]:cat:": [1, 1], "\x1b]0;x\x07": [1, 2]}), "vectors.wv")
    write("\x1b]0;x\x07\n", "text")
    shown = wv.terminal("wv neighbors a; wv vocab text")
    assert "[bold]:cat:" in shown
    assert shown.count("\\x1b]0;x\\x07") == 2
    assert "\x07" not in shown


def test_a_terminal_shows_a_bar_for_slow_work(wv):
    slow = "(for i in 1 2 3 4 5 6 7 8; do yes a b | head -c 1100000; sleep 0.3; done)"
    assert "reading" in wv.terminal(f"{slow} | wv vocab > out")
    assert wv.terminal("echo a | wv vocab -q > out") == ""


def test_a_query_imports_nothing_heavy(wv):
    save(random_vectors(50, 4), "vectors.wv")
    imports = wv.process("analogy", "w1", "w2", "w3", env={"PYTHONPROFILEIMPORTTIME": "1"}).messages
    assert "numpy" in imports
    assert not [name for name in ("numba", "scipy", "rich", "pydantic") if f" {name}\n" in imports]


def test_compilation_is_announced_only_when_it_happens(wv, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert wv.process("tokenize", stdin="a", env=cache).messages.count("compiling") == 1
    assert wv.process("tokenize", stdin="a", env=cache).messages == ""


def test_a_missing_input_is_named_although_the_output_exists(wv, write):
    write("kept", "out.wv")
    assert "absent.txt: No such" in wv.error("convert", "absent.txt", "-o", "out.wv")


def test_a_command_never_reads_its_own_output(wv, write):
    write("A b\n", "corpus/text")
    wv.shell("wv tokenize corpus --per-file > corpus/tokens 2> corpus/notes")
    assert Path("corpus/tokens").read_text() == "a b\n"
    assert "corpus/tokens is left out" in Path("corpus/notes").read_text()
    for redirection in ("corpus >> corpus/text", "< corpus/text >> corpus/text"):
        assert "also an input" in wv.shell(f"wv tokenize {redirection}", status=2).messages
    assert Path("corpus/text").read_text() == "A b\n"


def test_closed_streams_stop_only_a_job_that_needs_them(wv, write):
    write("a b c\n" * 20, "text")
    wv.shell("wv train text --dim 4 --epochs 1 -o v.wv <&- >&- 2>&-")
    assert set(load_vectors("v.wv", verify=True).words) == {"a", "b", "c"}
    (line,) = wv.shell("wv train text >&-", status=1).messages.splitlines()
    assert "standard output: cannot be written" in line
