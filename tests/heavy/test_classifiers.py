"""Classifiers beside the fastText program, and inside scikit-learn and pandas."""

import pickle
import subprocess

import numpy as np
import pandas
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MultiLabelBinarizer

import wordvec_cli as api
from tests.classification.made_up import labelled_rows
from tests.support import topic_text
from wordvec_cli.sklearn import TextClassifier


def fasttext(*arguments):
    command = ["fasttext", *" ".join(map(str, arguments)).split()]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("options", "quantising"),
    [
        ("-loss softmax -wordNgrams 3", "-qnorm -cutoff 900 -qout"),
        ("-loss hs -minn 2 -maxn 4 -wordNgrams 2", "-qnorm -cutoff 1500 -dsub 3"),
        ("-loss ova -minn 1 -maxn 3", "-dsub 4"),
        ("-loss ns", "-cutoff 300"),
    ],
)
def test_fasttexts_models_predict_what_it_predicts(wv, write, options, quantising):
    # --qout needs 256 labels.
    lines = topic_text(260, 6, 2000).replace("w", "é中").splitlines()
    write("".join(f"__label__{line.partition('é')[0]} {line}\n" for line in lines), "train")
    write("\n".join([*(line[:40] for line in lines[:200]), "", "unheard of", ""]), "test")
    fasttext("supervised -input train -output m -dim 10 -bucket 3000 -epoch 9 -lr 0.7", options)
    fasttext("quantize -input train -output m", quantising)
    for model in ("m.bin", "m.ftz"):
        theirs = [line.split() for line in fasttext("predict-prob", model, "test").splitlines()]
        ours = wv("classify", "predict", model, "test").rows
        assert [row[0] for row in ours] == ["".join(row[:1])[9:] for row in theirs]
        chances = [[float(cell) for row in rows for cell in row[1:]] for rows in (ours, theirs)]
        assert np.allclose(*chances, atol=1e-4, rtol=0)


def test_a_grid_search_with_numbers_for_labels():
    labels, texts = zip(*labelled_rows(90), strict=True)
    y = np.array([{"fruit": 10, "metal": 2, "sport": -1}[label] for (label,) in labels])
    with pytest.raises(NotFittedError):
        TextClassifier().predict(texts)
    search = GridSearchCV(TextClassifier(), {"subwords": ["none", "2-4"]}, cv=3).fit(
        pandas.Series(texts), y
    )
    assert (search.best_params_, search.best_score_) == ({"subwords": "none"}, 1)
    model = pickle.loads(pickle.dumps(search.best_estimator_))
    assert model.predict(pandas.DataFrame({"text": ["plum", "zinc"]})).tolist() == [10, 2]
    assert model.predict_proba(["plum", ""]).sum(axis=1) == pytest.approx(1)


def test_a_matrix_of_labels():
    labels, texts = zip(*labelled_rows(200, labels_in_line=2), strict=True)
    y = MultiLabelBinarizer().fit_transform(labels)
    assert TextClassifier().fit(texts[:150], y[:150]).score(texts[150:], y[150:]) > 0.95


def test_a_dataframe_scores_as_scikit_learn_scores_it():
    rows = [(text[:12], label) for (label,), text in labelled_rows(300)]
    table, columns = pandas.DataFrame(rows, columns=["text", "topic"]), {"column": "text"}
    classifier = api.train_classifier(table[:100], label_column="topic", **columns)
    (score,) = api.evaluate(classifier, table[100:], label_column="topic", **columns)
    found = [one["labels"][0] for one in classifier.classify(table[100:], **columns)]
    wanted = f1_score(table["topic"][100:], found, average="macro")
    assert score.others["macro F1"] == pytest.approx(wanted)
    assert wanted < 0.99
