from collections import Counter

from tests.support import FOUR_SENTENCES, window_pairs


def test_tokenize_goes_line_for_line(wv):
    assert wv("tokenize", stdin="The Cat's hat.\n\n¿Qué?").text == "the cat's hat\n\nqué\n"
    assert wv("tokenize", "--keep-case", stdin="The Cat.").text == "The Cat\n"


def test_tokenize_reads_folders_columns_and_encodings(wv, write):
    write("One.\nTwo", "docs/a.txt")
    write("", "docs/b.txt")
    write("Three\n", "docs/c.txt")
    assert wv("tokenize", "docs").text == "one\ntwo\nthree\n"
    assert wv("tokenize", "docs", "--per-file").text == "one two\n\nthree\n"
    table = "id;Body\n1;Café!\n".encode("cp1252")
    assert wv("tokenize", "--column", "body", "--encoding", "cp1252", stdin=table).text == "café\n"


def test_vocab_sorts_by_count_then_bytes(wv):
    text = "b é B a b\tz z z\n"
    assert wv("vocab", stdin=text).text == "z\t3\nb\t2\nB\t1\na\t1\né\t1\n"
    assert wv("vocab", "--min-count", 2, stdin=text).firsts == ["z", "b"]
    assert wv("vocab", "--max-size", 3, stdin=text).firsts == ["z", "b", "B"]
    assert wv("vocab", "--tokenize", "--max-size", 1, stdin=text).text == "b\t3\n"


def test_vocab_counts_a_large_text_on_any_threads(wv, topics):
    one, three = (wv("vocab", topics, topics, "--threads", n) for n in (1, 3))
    with open(topics) as text:
        assert {word: int(count) for word, count in one.rows} == Counter(text.read().split() * 2)
    assert one.data == three.data


def test_raw_prose_gets_one_hint_unless_quiet(wv):
    prose = "It rained, and we left. Nobody minded.\n" * 9
    assert wv("vocab", stdin=prose).messages.count("--tokenize") == 1
    assert wv("vocab", "-q", stdin=prose).messages == ""


def test_the_four_sentences_have_16_words_and_46_pairs(wv):
    assert len(wv("vocab", stdin=FOUR_SENTENCES).rows) == 16
    pairs = wv("pairs", "--window", 1, stdin=FOUR_SENTENCES).rows
    assert len(pairs) == 46
    assert pairs == [list(pair[:2]) for pair in window_pairs(FOUR_SENTENCES, 1)]


def test_pairs_drops_words_before_it_windows(wv, write):
    wanted = [["a", "b"], ["b", "a"]]
    assert wv("pairs", "--window", 1, "--vocab", write("a\nb\n"), stdin="a x b\n").rows == wanted
    assert wv("pairs", "--window", 1, "--min-count", 2, stdin="a x b\na\nb\n").rows == wanted


def test_sampled_and_dynamic_pairs_are_seeded(wv):
    text = FOUR_SENTENCES * 20
    everything = wv("pairs", stdin=text).rows
    for option in (["--dynamic"], ["--sample", 0.01]):
        first, again, other = (
            wv("pairs", *option, "--seed", n, stdin=text).rows for n in (1, 1, 2)
        )
        assert first == again != other
        assert 0 < len(first) < 0.9 * len(everything)
