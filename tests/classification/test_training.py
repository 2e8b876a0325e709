"""Training a classifier: its inputs, its options and its bytes."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli as api
from tests.classification.made_up import TOPICS, labelled_lines, labelled_rows
from tests.support import FIXTURES
from wordvec_cli.training import checkpoints, margins, sampled_labels

ENGINES = pytest.mark.parametrize("dim", [None, 30])
COLUMNS = "--column", "text", "--label-column", "topic"


def first_labels(classifier, lines):
    return [found["labels"][0] if found["labels"] else None for found in classifier.classify(lines)]


def write_csv(rows, name="table.csv", **dialect):
    with open(name, "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, **dialect).writerows([("Topic", "text"), *rows])
    return name


@ENGINES
def test_it_learns_even_from_a_file_sorted_by_label(dim):
    classifier = api.train_classifier(sorted(labelled_lines(300).splitlines()), dim=dim)
    assert classifier.labels == list(TOPICS)
    assert not classifier.is_multi_label
    assert api.evaluate(classifier, labelled_lines(100, seed=1).splitlines())[0].score == 1


def test_every_form_of_input_gives_the_same_file(wv, write):
    rows = sorted(labelled_rows(60), key=lambda row: row[0])
    lines = "".join(f"{text} __label__{label}\r\n" for (label,), text in rows)
    wanted = wv.process("classify", "train", stdin=lines).data
    assert (
        wv("classify", "train", stdin=f"\n  \nno label\n{lines}".replace(" ", "\xa0")).data
        == wanted
    )
    for number, ((label,), text) in enumerate(rows):
        write(text.replace(" ", "\n", 2), f"tree/{label}/deeper/{number:02}.txt")
    table = write_csv([(label, text.upper()) for (label,), text in rows], delimiter=";")
    records = "\n".join(json.dumps({"text": text, "topic": labels}) for labels, text in rows)
    assert wv("classify", "train", "tree").data == wanted
    assert wv("classify", "train", table, *COLUMNS).data == wanted
    assert (
        wv("classify", "train", *COLUMNS, stdin=records + '\n{"text": "no label"}').data == wanted
    )
    api.train_classifier([text for _, text in rows], [one for one, _ in rows]).save("own.wv")
    assert Path("own.wv").read_bytes() == wanted


def test_folders_of_labelled_lines_are_not_labels(wv, write):
    for name, text in (
        ("2020/a", "__label__x b"),
        ("2021/a", "__label__y c"),
        ("notes", "read me"),
    ):
        write(text, f"tree/{name}")
    assert api.train_classifier("tree").labels == ["x", "y"]


def test_folders_that_are_named_one_by_one_are_labels(wv, write):
    for name, text in (("spam/1", "win money"), ("ham/1", "see you")):
        write(text, name)
    assert api.train_classifier([Path("spam"), Path("ham")]).labels == ["ham", "spam"]


@ENGINES
def test_several_labels_a_line_each_get_a_probability(dim, notes):
    classifier = api.train_classifier(labelled_lines(400, 0, 2).splitlines(), dim=dim)
    assert "400 line(s) have several labels; each label gets its own probability" in notes
    fruit, metal, sport = classifier.probabilities(["the apple of iron and plum is zinc"])[0]
    assert min(fruit, metal) > 0.8 > 0.2 > sport


@pytest.mark.parametrize(
    ("cells", "options", "labels"),
    [
        (["a", "b", "a|b"], {}, ["a", "b"]),
        (["a", "b c", "a, b c"], {}, ["a", "b c"]),
        (["['a b', 'c']", "['c']"], {}, ["a b", "c"]),
        (["Food, Drink", "Home, Garden", "Food"], {}, ["Food", "Food, Drink", "Home, Garden"]),
        (["a", "b", "a|b"], {"label_separator": "none"}, ["a", "a|b", "b"]),
        (["5.0", "5", "NULL", "-1.0"], {}, ["-1", "5"]),
        (["2.0", "2.5"], {}, ["2.0", "2.5"]),
        (["a b", "c"], {"label_separator": " "}, ["a", "b", "c"]),
    ],
)
def test_the_labels_in_a_cell(wv, cells, options, labels):
    table = Path(write_csv([(cell, "some text") for cell in cells]))
    assert (
        api.train_classifier(table, column="text", label_column="topic", **options).labels == labels
    )


def test_odd_lines_are_reported(wv):
    text = labelled_lines(30) + "\nno label here\n__label__once only here\n"
    messages = wv("classify", "train", "-o", "c.wv", stdin=text).messages
    assert "1 line(s) have no label and teach nothing, such as 'no label here'" in messages
    assert "1 label(s) occur only once, such as 'once'" in messages
    assert wv("classify", "predict", "c.wv", stdin="only here").firsts == ["once"]


@pytest.mark.parametrize(
    ("text", "options", "message", "status"),
    [
        ("", (), "the input is empty", 1),
        ("a,b\nc,d\n", (), "no line has a label", 1),
        ("__label__a b\n", (), "needs from 2 to", 1),
        ("text,topic\na,b\n", COLUMNS[:2], "needs both --column", 2),
        ("text,kind\na,b\n", COLUMNS, "no column 'topic'", 1),
        ("__label__a\nb\n", (), "both a label and some text", 1),
        ("", ("--dim", 16, "--cost", 1), "--cost does not apply", 2),
        ("", ("--checkpoint-every", 1), "needs --checkpoint", 2),
        ("__label__a " + "b " * (9 << 20), (), "over 16 MB", 1),
    ],
    ids=range(9),
)
def test_bad_input(wv, text, options, message, status):
    assert message in wv.error(
        "classify", "train", *options, "-o", "c.wv", stdin=text, status=status
    )
    assert not Path("c.wv").exists()


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["Spam", "spam,"], "'Spam' and 'spam,' are taken as different labels"),
        (["a;b", "a;c"], "--label-separator ';' parts it"),
        (["a", "b"] * 2, "75% of the lines repeat"),
        (["a", "b"], "not calibrated"),
    ],
)
def test_doubtful_data_gets_a_note(notes, cells, note):
    api.train_classifier(["some text"] * len(cells), cells)
    assert note in "\n".join(notes)


def test_labels_must_match_the_lines():
    with pytest.raises(api.WvError, match="3 lines, and labels for 2"):
        api.train_classifier(["a", "b", "c"], [1, 2])


def noisy_lines(count, seed):
    """Three labels in ten are drawn at random, and each line has a word of its own."""
    random = np.random.default_rng(seed)
    rows = [(label, text) for (label,), text in labelled_rows(count, seed)]
    labels = [random.choice(list(TOPICS)) if random.random() < 0.3 else one for one, _ in rows]
    return [
        f"__label__{label} {text} {random.bytes(4).hex()}"
        for label, (_, text) in zip(labels, rows, strict=True)
    ]


@ENGINES
def test_probabilities_are_calibrated_on_noisy_labels(dim):
    classifier = api.train_classifier(noisy_lines(6000, 0), dim=dim, epochs=dim and 5)
    (score,) = api.evaluate(classifier, noisy_lines(3000, 1))
    assert score.score > 0.7
    # Narrow rows learn some of the noise, which no single slope can undo.
    assert score.others["calibration error"] < (0.1 if dim else 0.05)


def test_noisy_labels_get_a_lower_cost(notes):
    api.train_classifier(noisy_lines(1500, 0))
    api.train_classifier(labelled_lines(100).splitlines())
    assert [note.partition(":")[0] for note in notes if "--cost" in note] == [
        "--cost 0.1",
        "--cost 3",
    ]


def test_cost_and_epochs_decide_how_closely_it_fits():
    lines = noisy_lines(400, 0)

    def fit(**options):
        return api.evaluate(api.train_classifier(lines, **options), lines)[0].score

    assert fit(cost=0.01) < 0.85 < 0.99 < fit(cost=100)
    brief, long = (api.train_classifier(lines, cost=100, epochs=n) for n in (2, 50))
    assert np.abs(brief.probabilities(lines) - long.probabilities(lines)).max() > 0.02


def test_subwords_read_unknown_words_and_case_can_count():
    lines = [*labelled_lines(100).splitlines(), *["__label__firm Apple"] * 20]
    plain = api.train_classifier(lines, subwords="none", keep_case=True)
    assert first_labels(plain, ["bananas", "Apple", "apple"]) == [None, "firm", "fruit"]
    assert first_labels(api.train_classifier(lines), ["bananas", "APPLE"]) == ["fruit", "firm"]


def test_balanced_forgets_how_common_a_label_is():
    lines, labels = (
        ["maybe"] * 24 + ["no"] * 200 + ["yes"] * 4,
        [0] * 16 + [1] * 8 + [0] * 200 + [1] * 4,
    )
    found = [
        first_labels(api.train_classifier(lines, labels, balanced=one), ["maybe"])
        for one in (False, True)
    ]
    assert found == [["0"], ["1"]]


@ENGINES
def test_pretrained_vectors_bring_words_that_no_line_has(dim):
    words = [word for own in TOPICS.values() for word in own]
    rows = np.repeat(np.eye(3, 8), 5, axis=0) + np.random.default_rng(0).normal(0, 0.1, (15, 8))
    lines = [f"__label__{label} {word}" for label, own in TOPICS.items() for word in own[:3]] * 3
    options = {"subwords": "none", "dim": dim}
    helped = api.train_classifier(
        lines, vectors=api.Vectors(map(str.title, words), rows), **options
    )
    assert first_labels(helped, ["plum", "zinc", "tennis"]) == list(TOPICS)
    assert first_labels(api.train_classifier(lines, **options), ["plum"]) == [None]


def test_too_many_labels_get_narrow_rows(wv, monkeypatch):
    monkeypatch.setattr("wordvec_cli.classification.fit._MOST_PRODUCTS", 10_000)
    lines = [f"__label__{n % 200} w{n % 200} x{n % 7}" for n in range(1000)]
    classifier = api.train_classifier(lines, output="c.wv")
    assert (api.info("c.wv")["dim"], api.info("c.wv")["labels"]) == (128, 200)
    assert api.evaluate(classifier, lines)[0].score > 0.99


@ENGINES
def test_threads_and_resuming_change_no_byte(wv, monkeypatch, dim):
    monkeypatch.setattr(margins.MarginSchedule, "shards_per_round", 2)
    monkeypatch.setattr(sampled_labels, "_LINES_IN_SHARD", 9000)
    lines = [f"__label__{n % 130} w{n % 130} x{n % 7}" for n in range(17_000 if dim else 400)]
    options = {"dim": dim, "epochs": 2, "subwords": "none"}
    api.train_classifier(lines, output="whole.wv", threads=1, **options)
    save = checkpoints.Checkpoints.save_if_due

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints.Checkpoints, "save_if_due", save_and_stop)
    stops = 0
    while not Path("parts.wv").exists():
        try:
            api.train_classifier(
                lines,
                output="parts.wv",
                threads=3,
                checkpoint="saved",
                checkpoint_every=0,
                **options,
            )
        except KeyboardInterrupt:
            stops += 1
    assert stops >= 3
    assert Path("parts.wv").read_bytes() == Path("whole.wv").read_bytes()
    api.train_classifier(lines, output="other.wv", seed=2, **options)
    assert Path("other.wv").read_bytes()[-999:-32] != Path("whole.wv").read_bytes()[-999:-32]


def test_version_1_still_predicts(wv):
    result = wv("classify", "predict", FIXTURES / "classifier-1.wv", stdin="Apples?\nthe iron\n")
    assert result.firsts == ["fruit", "metal"]
    assert [float(row[1]) for row in result.rows] == pytest.approx([0.949816, 0.998903], abs=1e-5)
