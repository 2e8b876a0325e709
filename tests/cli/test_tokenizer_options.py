"""The tokeniser's options, from the command line to the files that remember them."""

from pathlib import Path

import pytest

import wordvec_cli as api
from tests.support import FIXTURES, load_matrix
from wordvec_cli.conversion.describe import describe
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.text.tokenizers.words import WordTokenizer

TRAIN = ("train", "--dim", 8, "--epochs", 1)
OPTIONS = [
    ("--stop-words", "stop"),
    ("--stem", "english"),
    ("--pattern", "[a-z-]+"),
    ("--rules", 1),
]


@pytest.fixture(autouse=True)
def files(wv, write):
    write("The self-made universities were running in the U.S.\n" * 20, "raw")
    write("# small words\nThe | an article\nwere\t20\nin, of\n", "stop")


@pytest.mark.parametrize(
    ("options", "tokens"),
    [
        (OPTIONS[0], "self made universities running u.s."),
        (("--stem", "English"), "the self made universiti were run in the u.s."),
        (OPTIONS[2], "the self-made universities were running in the u s"),
        (OPTIONS[3], "the self made universities were running in the u s"),
        (("--pattern", r"(T)he \w+|x*"), "the_self the_u"),
        (("--pattern", r"[A-Z]\w*", "--keep-case"), "The U S"),
        ((*OPTIONS[0], *OPTIONS[1], *OPTIONS[2]), "self-mad universiti run u s"),
    ],
)
def test_each_option_changes_the_tokens(wv, monkeypatch, options, tokens):
    monkeypatch.setattr("wordvec_cli.streams.text.BLOCK_BYTES", 7)
    assert wv("tokenize", "raw", *options).text == f"{tokens}\n" * 20


def test_stop_words_may_be_a_list_and_a_line_of_them_stays():
    rows = api.tokenize(["Don’t go", "don't", "being"], stop_words=["Don't", "be"], stem="english")
    assert list(rows) == [["go"], [], ["be"]]


@pytest.mark.parametrize("options", OPTIONS)
def test_files_remember_the_options(wv, options):
    wv("cooc", "raw", "--tokenize", *options, "--min-count", 1, "-o", "a.cooc")
    wv(*TRAIN, "a.cooc", "--model", "glove", "-o", "v.wv")
    wv("tokenize", "raw", *options, "-o", "tokens")
    wv("convert", "v.wv", "--to", "word2vec-bin", "-o", "plain.bin")
    assert api.embed("v.wv", Path("raw")) == pytest.approx(api.embed("plain.bin", Path("tokens")))

    wv(*TRAIN, "raw", "--tokenize", "--init", "v.wv", "-o", "more.wv")
    assert set(load_vectors("more.wv").words) == set(Path("tokens").read_text().split())
    other = ("--tokenize", "--stem", "french", "--init", "v.wv", "-o", "more.wv")
    assert "own tokeniser" in wv.error(*TRAIN, "raw", *other, status=2)

    wv("cooc", "raw", "--tokenize", "--min-count", 1, "-o", "b.cooc")
    assert "other settings" in wv.error("merge", "a.cooc", "b.cooc", "-o", "sum.cooc")


def test_a_warm_start_takes_the_options_that_cut_the_old_text(wv):
    wv(*TRAIN, "raw", "--tokenize", "--keep-case", "--rules", 1, "-o", "old.wv")
    wv(*TRAIN, "raw", "--tokenize", "--keep-case", "--init", "old.wv", "-o", "new.wv")
    assert set(load_vectors("new.wv").words) == set(load_vectors("old.wv").words)


def test_a_query_is_stemmed_and_loses_its_stop_words(wv, write):
    write("running in the U.S.\n", "table")
    wv(*TRAIN, "raw", "--tokenize", *OPTIONS[0], *OPTIONS[1], "--phrases", "table", "-o", "v.wv")
    for typed, key in {"Universities": "universiti", "runs in the U.S": "run_u.s."}.items():
        assert api.vector("v.wv", typed).tolist() == api.vector("v.wv", key).tolist()


def test_found_phrases_join_though_a_second_cut_would_change_them():
    text, options = ["They agreed www.example.com"] * 9, {"stem": "english"}
    table = [row for row in api.phrases(text, tokenize=True, **options) if "." in row[0]]
    assert table == [("agre example.com", 1.0, 9)]
    found = api.phrases(["agreed www.example.com"] * 9, tokenize=True, **options)
    assert next(iter(api.tokenize(text, phrases=found, **options))) == ["they", "agre_example.com"]


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        (("tokenize", "--pattern", "(a"), "not a regular expression", 2),
        (("tokenize", "--pattern", "a{99999999999}"), "not a regular expression", 2),
        (("tokenize", "--pattern", ""), "empty", 2),
        (("tokenize", "--stem", "klingon"), "it takes arabic", 2),
        (("tokenize", "--rules", 3), "--rules", 2),
        (("tokenize", "--pattern", "a", "--rules", 1), "does not apply", 2),
        (("tokenize", "--japanese", "--rules", 1), "does not apply", 2),
        (("tokenize", "--japanese", "--simplified"), "does not apply", 2),
        (("tokenize", "--stem", "english", "--bpe", "stop"), "does not apply", 2),
        (("vocab", "--stop-words", "stop"), "only to --tokenize", 2),
        (("tokenize", "--stop-words", "stop", "-o", "stop"), "also an input", 2),
        (("tokenize", "--stop-words", "/dev/null"), "no stop words", 1),
    ],
)
def test_bad_options_are_named(wv, arguments, message, status):
    assert message in wv.error(*arguments, "raw", status=status)


@pytest.mark.parametrize(
    ("good", "bad"),
    [(b"english", b"klingon"), (b'rules\\":2', b'rules\\":7'), (b"[a-z]+", b"(a-z]+")],
)
def test_a_corrupt_setting_is_named(wv, write, good, bad):
    wv(*TRAIN, "raw", "--tokenize", "--stem", "english", "--pattern", "[a-z]+", "-o", "v.wv")
    write(Path("v.wv").read_bytes().replace(good, bad), "bad.wv")
    assert "bad.wv: it is corrupt" in wv.error("neighbors", "-e", "bad.wv", "run")


def test_an_older_file_cuts_text_as_it_was_trained():
    lines = ["<b>", "a-1", "b@a.b"]
    assert api.embed(FIXTURES / "vectors-1.wv", lines).tolist() == [[0, 1], [3, 4], [1, 2]]


@pytest.mark.parametrize("command", [TRAIN, ("cooc",)])
@pytest.mark.parametrize(
    ("options", "version"), [((), 3), (OPTIONS[3], 1), ((*OPTIONS[3], *OPTIONS[0]), 3)]
)
def test_what_an_older_wv_would_cut_otherwise_needs_version_3(wv, command, options, version):
    wv(*command, "raw", "--tokenize", *options, "-o", "file")
    assert describe("file", Labels())["version"] == version


def test_version_3_opens_whole():
    lines = ["<b>The C++</b>", "Running"]
    assert api.embed(FIXTURES / "vectors-3-rules.wv", lines).tolist() == [[3, 4], [0, 1]]
    wanted = WordTokenizer(rules=2, stem="english", stop_words=b"the")
    assert load_matrix(FIXTURES / "matrix-3-rules.cooc").tokenizer == wanted


def test_bpe_keeps_the_non_joiner():
    word = "می\u200cخواهم"
    model = api.bpe([word] * 5, size=20)
    assert list(api.tokenize(api.tokenize([word], bpe=model), bpe=model, decode=True)) == [[word]]
