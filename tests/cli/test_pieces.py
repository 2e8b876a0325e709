import numpy as np

import wordvec_cli as api
from tests.support import topic_text
from wordvec_cli.api.vectors import wrap
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.text.bpe import pieces_of


def test_pieces_go_from_raw_text_to_queries(wv, write):
    text = write(topic_text(4, 30, 1500).upper() + "Ж, rare!\n\n")
    wv.shell(f"cat {text} | wv bpe --size 30 -o m.bpe && wv tokenize --bpe m.bpe {text} -o pieces")
    assert wv("tokenize", "pieces", "--bpe", "m.bpe", "--decode").text == open(text).read().lower()  # noqa: SIM115
    assert wv("info", "m.bpe", "--json").json["pieces"] == 30
    assert "pieces already" in wv.error("train", "pieces", "--bpe", "m.bpe", "-o", "v.wv")
    wv.shell(f"wv train {text} --bpe m.bpe --dim 16 --epochs 3 -o v.wv && rm m.bpe")
    vectors = load_vectors("v.wv")
    (pieces,) = pieces_of(vectors.tokenizer.bpe, ["t1w2t3w29"])
    rows = vectors.rows()[[vectors.words.find(piece) for piece in pieces if piece in vectors.words]]
    assert len(pieces) > 1
    assert np.allclose(api.vector(wrap(vectors), "T1W2T3W29"), rows.mean(axis=0))
    assert np.allclose(api.embed(wrap(vectors), ["T1W2T3W29"])[0], rows.mean(axis=0), atol=1e-6)
    assert "using its pieces" in wv("neighbors", "t1w2t3w29", "-e", "v.wv").messages


def test_a_second_pass_makes_longer_phrases(wv, write):
    write(
        "".join(f"w{n} New York Times x{n} old hat\n" for n in range(6)) + "hat old\n" * 20, "text"
    )
    wv("phrases", "--tokenize", "text", "--threshold", 0.9, "--min-count", 6, "-o", "one")
    assert open("one").read() == "new york\t1.000000\t6\nyork times\t1.000000\t6\n"  # noqa: SIM115
    wv("phrases", "--tokenize", "text", "--phrases", "one", "--threshold", 0.9, "-o", "two")
    joined = wv("tokenize", "text", "--phrases", "one", "--phrases", "two").text
    assert joined.startswith("w0 new_york_times x0 old hat\n")


def test_options_that_contradict_a_model_are_refused(wv, write):
    write("text", "m.bpe")
    assert "not a SentencePiece model" in wv.error("tokenize", "--bpe", "m.bpe", stdin="a")
    assert "own spelling" in wv.error("tokenize", "--bpe", "m.bpe", "--keep-case", status=2)
    assert wv("tokenize", "--simplified", stdin="我們學習\n").text == "我们 学习\n"
