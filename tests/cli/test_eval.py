import numpy as np
import pytest

from tests.support import ROYALS, make_vectors, random_vectors, save


@pytest.fixture(autouse=True)
def files(wv, write):
    matrix = make_vectors(ROYALS).rows()
    save(make_vectors(ROYALS, context_matrix=np.roll(matrix, 1, axis=0)), "v.wv")
    write(": royal\nman king woman queen\nking prince man apple\nman king woman x\n", "sets/q.txt")
    write("king,prince,9\nking,man,5\nking,woman,6\nking,apple,1\n", "sets/s.csv")


def test_a_folder_of_sets_as_tsv_and_json(wv):
    analogy, pairs = wv("eval", "v.wv", "sets", "--json").json
    wanted = ["sets/q.txt", "analogy", 1.0, 2, 3]
    assert [analogy[key] for key in ("set", "kind", "score", "covered", "total")] == wanted
    assert (pairs["kind"], pairs["score"]) == ("similarity", pytest.approx(0.4))
    assert wv("eval", "v.wv", "sets").rows[1][:5] == [
        "sets/s.csv",
        "0.400000",
        "spearman",
        "4",
        "4",
    ]


def test_sections_top_and_method(wv):
    assert wv("eval", "v.wv", "sets/q.txt", "--sections").firsts[1] == "sets/q.txt:royal"
    (score,) = wv("eval", "v.wv", "sets/q.txt", "--top", 4, "--method", "mul", "--json").json
    assert score["covered"] == 1
    assert "top:4|method:mul" in score["signature"]


def test_min_score_is_a_gate(wv):
    wv("eval", "v.wv", "sets", "--min-score", 0.39)
    assert "s.csv: 0.4000 is below" in wv.error("eval", "v.wv", "sets", "--min-score", 0.41)


def test_against_and_seed(wv, write):
    save(random_vectors(60, 4), "a.wv")
    save(random_vectors(50, 4, seed=1), "b.wv")
    pairs = write("".join(f"w0 w{n} {n}.5\n" for n in range(1, 60)))
    one, two = (
        wv("eval", "a.wv", pairs, "--against", "b.wv", "--seed", n, "--json").json[0]
        for n in (1, 2)
    )
    assert one["covered"] == 49
    assert one["against"]["difference"] == pytest.approx(one["score"] - one["against"]["score"])
    assert one["score"] == two["score"]
    assert one["interval"] != two["interval"]
    assert (one["against"]["own_covered"], one["against"]["other_covered"]) == (59, 49)
    assert wv("eval", "b.wv", pairs, "--against", "a.wv").rows[0][11:] == ["49", "59"]
    shown = wv.terminal(f"wv eval a.wv {pairs} --against b.wv")
    assert "gain" in shown
    assert ["other", "alone", "49", "59"] in map(str.split, shown.splitlines())


def test_baskets_by_word_or_context_vectors(wv, write):
    command = ("eval", "v.wv", write("king prince\n"), "--kind", "baskets", "-k", 1)
    assert wv(*command).rows[0][1:3] == ["1.000000", "recall@1"]
    assert wv(*command, "--context").rows[0][1] == "0.000000"


def test_score_column_and_encoding(wv, write):
    path = write("a;b;x;é\nking;prince;1,5;9,5\nking;apple;2,5;1,5\n".encode("cp1252"))
    result = wv("eval", "v.wv", path, "--encoding", "cp1252", "--score-column", "é")
    assert result.rows[0][1] == "1.000000"


def test_prose_is_no_test_set(wv, write):
    assert "no test set" in wv.error("eval", "v.wv", write("Dear reader, this is a letter.\n"))


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("eval v.wv sets/s.csv --min-score 0.41", 1),
        ("eval v.wv sets/s.csv --min-score 0.39 --json", 0),
        ("neighbors -e v.wv <<< $'king\\ndragon'", 1),
    ],
)
def test_a_closed_pipe_does_not_change_the_verdict(wv, command, status):
    wv.shell(f"mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; wv {command} >&4", status=status)
