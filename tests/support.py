"""Helpers that tests share."""

import fcntl
import io
import json
import os
import pty
import re
import struct
import subprocess
import sys
import tempfile
import termios
import zipfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Thread
from unittest.mock import patch

import numpy as np

from wordvec_cli import parallel, progress, train
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.vectors import wrap
from wordvec_cli.cli.main import run
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.formats.container import read_container
from wordvec_cli.formats.own.matrices import matrix_from
from wordvec_cli.formats.writing import write_content
from wordvec_cli.models.options import model_for
from wordvec_cli.streams.inputs import open_input
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.training.job import TrainingHooks, TrainingJob

WV = str(Path(sys.executable).with_name("wv"))
ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ENVIRONMENT = {"PATH": f"{Path(WV).parent}{os.pathsep}{os.environ['PATH']}"}

FOUR_SENTENCES = """\
the quick brown fox jumps over the lazy dog
the dog sleeps in the sun
the fox runs quick through the forest
a brown dog jumps high
"""

ROYALS = {
    "king": [1, 1, 0, 0],
    "queen": [1, -1, 0, 0],
    "man": [0, 1, 1, 0],
    "woman": [0, -1, 1, 0],
    "prince": [1, 0.8, 0, 0.5],
    "apple": [0, 0, 0.1, 1],
    "Paris": [-1, 0, 0, 1],
    "nothing": [0, 0, 0, 0],
}


@dataclass
class Result:
    status: int
    data: bytes
    messages: str

    @property
    def text(self):
        return self.data.decode()

    @property
    def rows(self):
        return [line.split("\t") for line in self.text.splitlines()]

    @property
    def firsts(self):
        return [row[0] for row in self.rows]

    @property
    def json(self):
        return json.loads(self.data)


class Runner:
    """Calling it runs a command in this process. `process`, `shell` and `terminal` start one."""

    def __call__(self, *arguments, stdin=b"", status=0):
        with _standard_streams(_encoded(stdin)) as streams:
            try:
                found = run(list(map(str, arguments)))
            finally:
                progress.install(progress.Reporter())
                parallel.set_default_threads(None)
        return _checked(found, *streams, status)

    def process(self, *arguments, stdin=b"", status=0, env=None):
        return self._run([WV, *map(str, arguments)], stdin, status, env)

    def shell(self, script, status=0):
        return self._run(["bash", "-o", "pipefail", "-c", script], b"", status, None)

    def error(self, *arguments, stdin=b"", status=1):
        """The one line that a failing command ends with."""
        result = self(*arguments, stdin=stdin, status=status)
        last = result.messages.splitlines()[-1]
        assert last.startswith("wv: error: ")
        return last

    def terminal(self, script, status=0):
        """What a script shows on an 80-column terminal, without its colours."""
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        environment = os.environ | ENVIRONMENT | {"TERM": "xterm", "COLUMNS": "80"}
        process = subprocess.Popen(
            ["bash", "-c", script], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        )
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 65536):
                shown += piece
        os.close(ours)
        assert process.wait() == status, shown
        return re.sub(r"\x1b\[[0-9;]*m", "", shown.decode())

    def _run(self, command, stdin, status, env):
        done = subprocess.run(
            command,
            input=_encoded(stdin),
            capture_output=True,
            env=os.environ | ENVIRONMENT | (env or {}),
            timeout=200,
        )
        return _checked(done.returncode, done.stdout, done.stderr, status)


def _encoded(data):
    return data.encode() if isinstance(data, str) else data


def _checked(status, output, errors, expected_status):
    messages = errors.decode()
    assert "Traceback" not in messages, messages
    assert status == expected_status, messages
    return Result(status, output, messages)


@contextmanager
def _standard_streams(data):
    """Pipe `data` in. The list that this gives ends up holding the output and the errors."""
    reading, writing = os.pipe()

    def feed():
        with suppress(BrokenPipeError), open(writing, "wb") as pipe:
            pipe.write(data)

    Thread(target=feed, daemon=True).start()
    written = []
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        with ExitStack() as stack:
            stack.callback(os.close, reading)
            # wv writes to the descriptors themselves, so Python's objects are not enough.
            ends = {"stdin": reading, "stdout": output.fileno(), "stderr": errors.fileno()}
            for number, (name, end) in enumerate(ends.items()):
                stack.callback(os.close, saved := os.dup(number))
                stack.callback(os.dup2, saved, number)
                os.dup2(end, number)
                stream = stack.enter_context(open(number, "w" if number else "r", closefd=False))
                stack.enter_context(patch.object(sys, name, stream))
            yield written
        for file in (output, errors):
            file.seek(0)
            written.append(file.read())


def topic_text(topics, words, lines, seed=0):
    """Each line draws twelve words, such as t3w17, from one topic."""
    random = np.random.default_rng(seed)
    weights = 1 / (np.arange(words) + 10)
    drawn = random.choice(words, (lines, 12), p=weights / weights.sum())
    return "".join(
        " ".join(f"t{topic}w{word}" for word in line) + "\n"
        for topic, line in zip(random.integers(topics, size=lines), drawn, strict=True)
    )


def topic_purity(vectors):
    """The share of words whose nearest neighbour is of their own topic."""
    rows = vectors.rows() / np.linalg.norm(vectors.rows(), axis=1, keepdims=True)
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, -1)
    topic = np.array([word.partition("w")[0] for word in vectors.words])
    return np.mean(topic[cosines.argmax(axis=1)] == topic)


def make_vectors(rows, context_matrix=None, **fields):
    words = Vocabulary.of(list(map(encode_word, rows)), np.arange(len(rows), 0, -1))
    contexts = None if context_matrix is None else VectorSet(words, Storage(context_matrix))
    storage = Storage(np.array(list(rows.values()), np.float32))
    return VectorSet(words, storage, context_vectors=contexts, **fields)


def random_vectors(count, dim, seed=0):
    matrix = np.random.default_rng(seed).normal(size=(count, dim))
    return make_vectors({f"w{number}": row for number, row in enumerate(matrix)})


def save(vectors, path, to="wv"):
    with open_output(path, binary=True) as output:
        write_content(vectors, output, to)
    return str(path)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return data.getvalue()


def train_parts(corpus, settings=None, init=None, **options):
    """`train`, for a test that looks inside the result."""
    return parts_of(train(corpus, settings, init=init and wrap(init), **options))


def model_of(settings):
    return model_for({name: one for name, one in asdict(settings).items() if one is not None})


def fit(source, settings, threads=None, hooks=None, init=None):
    """Training below the Python interface, where a test can bring its own hooks."""
    return model_of(settings).fit(
        TrainingJob(source, None, init, threads, hooks or TrainingHooks())
    )


def evaluate(vectors, sets, settings, against=None, threads=None):
    ours, theirs = (one and EvaluatedModel(one, settings, threads) for one in (vectors, against))
    return [test.score(ours, theirs) for test in sets]


def window_pairs(text, window):
    """Every (word, context, signed distance), by brute force."""
    return [
        (word, line[j], j - i)
        for line in map(str.split, text.splitlines())
        for i, word in enumerate(line)
        for j in range(max(0, i - window), min(len(line), i + window + 1))
        if j != i
    ]


def load_matrix(path):
    with open_input(path) as source:
        return matrix_from(read_container(source))


def cells_of(matrix):
    words, contexts = list(matrix.words), list(matrix.contexts)
    return {
        (words[row], contexts[column]): value
        for band in matrix.cells.bands()
        for row, column, value in zip(band.row_ids(), band.columns, band.values, strict=True)
    }


def rotation(dim, seed=0):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(dim, dim)))[0]


def two_languages(count=600, dim=12, noise=0.05, seed=0):
    """Word a7 translates to b7. The rows are clustered and stretched, as real ones are."""
    random = np.random.default_rng(seed)
    centres = random.normal(size=(15, dim))
    rows = centres[random.zipf(1.5, count) % 15] + 0.6 * random.normal(size=(count, dim))
    rows *= np.linspace(1.5, 0.7, dim)
    turned = (rows + noise * random.normal(size=rows.shape)) @ rotation(dim, seed)
    return [
        make_vectors(
            {f"{name}{n}": row for n, row in enumerate(side)}, space=name, name=f"{name}.wv"
        )
        for name, side in (("a", rows), ("b", turned))
    ]


def dictionary_text(numbers):
    return "".join(f"a{n} b{n}\n" for n in numbers)


def with_pseudo_word(text):
    """`bank` stands for one word of topic 0 and one of topic 1."""
    return re.sub(r"\bt[01]w0\b", "bank", text)
