import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import topic_text
from wordvec_cli import progress
from wordvec_cli.cluster import connection
from wordvec_cli.cluster.counting import matrix_on, vocabulary_on
from wordvec_cli.cluster.parts import parts_of
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.counting.vocabularies import vocabulary_of
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.own.matrices import write_cooc
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

PART_BYTES = 9000


@pytest.fixture
def source(write):
    text = topic_text(5, 200, 500)
    files = [
        write("\ufeff" + text.replace("\n", ",\r\n"), "a.txt"),
        write(gzip.compress(text.upper().encode()), "b.gz"),
        write("\n" * 20_000, "blank.txt"),
        write("no line end", "d.txt"),
    ]
    phrases = write("".join(f"t0w0 t0w{n}\n" for n in range(200)), "phrases.tsv")
    return TextSource(files, tokenizer=WordTokenizer()).with_phrases([phrases])


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and the processes of its two workers."""
    card, processes = tmp_path / "scheduler.json", []

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--scheduler-file", card, "--dashboard-address", "127.0.0.1:0"]
        processes.append(
            subprocess.Popen(
                command,
                cwd="/",
                stderr=subprocess.DEVNULL,
                env=os.environ | {"TMPDIR": str(tmp_path)},
            )
        )

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        while not (card.exists() and card.read_text().strip().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        yield json.loads(card.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def bytes_of(matrix, path):
    with open_output(path) as output:
        write_cooc(matrix, output)
    return path.read_bytes()


def test_parts_hold_the_whole_text(source):
    parts = parts_of(source, PART_BYTES)
    assert len(parts) > 6
    texts = (block.data for part in parts for block in part.source().blocks())
    assert b"".join(texts) == b"".join(block.data for block in source.blocks())


def test_a_cluster_gives_one_machines_bytes_even_if_a_worker_dies(
    cluster, source, tmp_path, write, monkeypatch
):
    address, workers = cluster
    job = source, VocabularyFilter(2, 300), 1 << 30, 1
    assert b"".join(vocabulary_on(address, *job, PART_BYTES)) == b"".join(vocabulary_of(*job))

    class Saboteur(progress.Reporter):
        def update(self, task):
            if (task.name, task.unit, task.done) == ("counting", "parts", 2):
                workers[0].kill()

    monkeypatch.setattr(progress, "_reporter", Saboteur())
    for counting in (CountSettings(window=3), CountSettings("documents")):
        remote = matrix_on(address, source, counting, None, 1, PART_BYTES)
        assert bytes_of(remote, tmp_path / "remote") == bytes_of(
            count_matrix(source, counting), tmp_path / "local"
        )
    assert workers[0].wait() < 0

    broken = TextSource([write(b"some words\n" * 3000 + b"\xff\n", "broken")])
    with pytest.raises(WvError, match="broken, line 3001"):
        list(vocabulary_on(address, broken, VocabularyFilter(), 1 << 30, 1, PART_BYTES))


def test_a_local_cluster_leaves_nothing_behind(wv, source):
    os.mkdir("scratch")
    result = wv.process(
        "vocab",
        "--tokenize",
        "--phrases",
        "phrases.tsv",
        *source.files,
        "--scheduler",
        "local",
        "--threads",
        1,
        env={"TMPDIR": os.path.abspath("scratch")},
    )
    assert result.data == b"".join(vocabulary_of(source, VocabularyFilter(), 1 << 30, 1))
    assert not list(Path("scratch").iterdir())


def test_what_a_cluster_cannot_do_is_a_clear_error(source, monkeypatch):
    import socket

    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(WvError, match="no Dask scheduler answers"):
            matrix_on(
                f"tcp://127.0.0.1:{closed.getsockname()[1]}", source, CountSettings(), None, 1
            )
    with pytest.raises(UsageError, match="not standard input"):
        parts_of(TextSource())
    with pytest.raises(UsageError, match="--pairs"):
        matrix_on("local", source, CountSettings("pairs"), None, 1)
