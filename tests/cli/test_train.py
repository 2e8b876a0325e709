import json
from pathlib import Path

import numpy as np
import pytest

from tests.support import FOUR_SENTENCES, topic_purity
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.text.tokenizers.words import WordTokenizer

TEXT = FOUR_SENTENCES * 30
QUICK = ("--dim", 8, "--epochs", 2)


def test_threads_pipes_splitting_and_compression_change_no_byte(wv, topics):
    train = "wv train --dim 20 --epochs 2"
    wv.shell(
        f"{train} {topics} --threads 1 -o a.wv && gzip < {topics} | {train} --threads 2 > b.wv && "
        f"{train} <(head -77 {topics}) <(tail -n +78 {topics} | sed 's/$/\\r/' | xz -1) "
        "--threads 5 -o c.wv"
    )
    assert Path("a.wv").read_bytes() == Path("b.wv").read_bytes() == Path("c.wv").read_bytes()
    assert topic_purity(load_vectors("a.wv")) > 0.95


def test_tokenizing_inside_or_in_a_pipe_gives_the_same_vectors(wv, write):
    write(TEXT.title().replace("\n", "!\n"), "raw.txt")
    wv.shell("wv tokenize raw.txt | wv train -o a.wv && wv train --tokenize raw.txt -o b.wv")
    piped, direct = load_vectors("a.wv"), load_vectors("b.wv")
    assert list(piped.words) == list(direct.words)
    assert np.array_equal(piped.rows(), direct.rows())
    assert (piped.tokenizer, direct.tokenizer) == (NO_TOKENIZER, WordTokenizer())


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return {}


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("--model", "skipgram"),
        ("--loss", "nce"),
        ("--dim", 9),
        ("--window", "line"),
        ("--negatives", 2),
        ("--epochs", 3),
        ("--lr", 0.01),
        ("--min-count", 31),
        ("--sample", 0.001),
        ("--noise-exponent", -0.5),
        ("--seed", 2),
    ],
)
def test_each_option_changes_the_vectors_and_is_recorded(wv, baseline, option, value):
    if not baseline:
        wv("train", *QUICK, "-o", "base.wv", stdin=TEXT)
        baseline["vectors"] = load_vectors("base.wv")
    options = dict(zip(QUICK[::2], QUICK[1::2], strict=True)) | {option: value}
    wv("train", *(part for pair in options.items() for part in pair), "-o", "v.wv", stdin=TEXT)
    vectors = load_vectors("v.wv")
    assert not np.array_equal(vectors.rows(), baseline["vectors"].rows())
    assert vectors.space != baseline["vectors"].space
    assert vectors.provenance[0]["options"][option[2:].replace("-", "_")] == value


def test_a_vocabulary_chooses_the_words(wv, write):
    result = wv(
        "train", "--vocab", write("dog\nfox\nunicorn\n"), "-o", "v.wv", stdin=FOUR_SENTENCES
    )
    assert list(load_vectors("v.wv").words) == ["dog", "fox"]
    assert "1 words of --vocab are absent" in result.messages


def test_contexts_of_pairs_have_their_own_vocabulary(wv):
    wv("train", "--pairs", "-o", "v.wv", stdin="cat\tpurr\nlion\tpurr\ncar\thonk\n" * 50)
    assert wv("neighbors", "-e", "v.wv", "cat", "-k", 1).firsts == ["lion"]
    assert wv("neighbors", "-e", "v.wv", "cat", "--context").firsts == ["purr", "honk"]


def test_the_log_has_each_epoch(wv):
    result = wv("train", "--epochs", 4, "--log", "log.jsonl", "-o", "v.wv", stdin=TEXT)
    log = [json.loads(line) for line in Path("log.jsonl").read_text().splitlines()]
    assert [entry["epoch"] for entry in log] == [1, 2, 3, 4]
    assert log[3]["loss"] < log[0]["loss"]
    assert f"epoch 4/4: loss {log[3]['loss']:.4f}" in result.messages


def test_on_a_terminal_it_writes_vectors_wv_but_never_over_one(wv, write):
    write(TEXT, "text")
    assert "wrote vectors.wv" in wv.terminal("wv train text --epochs 1")
    before = Path("vectors.wv").read_bytes()
    assert "vectors.wv exists" in wv.terminal("wv train text", status=2)
    assert Path("vectors.wv").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", [], "empty"),
        (b"a b c\n", [], "no word occurs 5 times"),
        (b"a a a a a\n", [], "only one word"),
        (b"a\nb\n" * 9, [], "no two words"),
        (TEXT.encode("utf-16"), [], "--encoding"),
        (TEXT.encode("utf-16-le"), [], "--encoding"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\3abc", [], "truncated or corrupt"),
        (TEXT.encode(), ["absent.txt"], "absent.txt: No such file"),
        (TEXT.encode(), ["--lr", 1000], "--lr"),
        (" ".join(map(str, range(10**6))).encode(), ["--dim", 100_000, "--min-count", 1], "memory"),
    ],
    ids=range(10),
)
def test_bad_input_leaves_the_output_alone(wv, write, content, options, message):
    write("precious", "v.wv")
    assert message in wv.error("train", write(content, "text"), *options, "-o", "v.wv")
    assert Path("v.wv").read_text() == "precious"
    assert sorted(path.name for path in Path().iterdir()) == ["text", "v.wv"]


@pytest.mark.parametrize(
    "options",
    [
        ["--keep-case"],
        ["--window", "wide"],
        ["--pairs", "--tokenize"],
        ["--log", "-"],
        ["--vocab", "-"],
        ["--fast"],
    ],
)
def test_usage_errors_exit_with_2(wv, options):
    assert len(wv.error("train", *options, stdin=TEXT, status=2)) < 200


def test_a_log_among_the_texts_is_left_out_of_the_next_run(wv, write):
    write(TEXT, "corpus/text.txt")
    first, second = (wv("train", "corpus", *QUICK, "--log", "corpus/log").data for _ in range(2))
    assert first == second
    assert "also an input" in wv.error("train", "corpus", "--log", "corpus/text.txt", status=2)
