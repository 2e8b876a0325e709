"""What wv is timed against. Each is a process of its own: `python peers.py NAME ARGUMENT...`."""

import re
import sys
import time
from collections import Counter
from typing import Any


def word2vec(corpus: str, output: str, *settings: str) -> None:
    from gensim.models import Word2Vec

    model, dim, negatives, rate, seed, threads = settings
    trained = Word2Vec(
        corpus_file=corpus,
        sg=model == "skipgram",
        vector_size=int(dim),
        negative=int(negatives),
        alpha=float(rate),
        seed=int(seed),
        workers=int(threads),
        window=5,
        sample=1e-4,
        min_count=5,
        epochs=5,
    )
    trained.wv.save_word2vec_format(output, binary=True)


def counter(corpus: str) -> None:
    counts: Counter[str] = Counter()
    with open(corpus, encoding="utf-8") as lines:
        for line in lines:
            counts.update(line.split())
    sys.stdout.writelines(f"{word}\t{count}\n" for word, count in counts.most_common())


def findall(corpus: str) -> None:
    word = re.compile(r"\w+")
    with open(corpus, encoding="utf-8") as lines:
        sys.stdout.writelines(" ".join(word.findall(line.lower())) + "\n" for line in lines)


def compare_cells(*paths: str) -> None:
    import numpy as np

    a, b = (np.memmap(path, [("ids", "<i4", 2), ("count", "<f8")], "r") for path in paths)
    if not np.array_equal(a["ids"], b["ids"]):
        sys.exit("the two matrices have other cells")
    print(f"cells differ by {np.abs(a['count'] / b['count'] - 1).max():.1e}", file=sys.stderr)


def ppmi_svd(corpus: str, output: str) -> None:
    """Window 5, flat, smoothing 0.75, U S^0.5: the usual script."""
    import numpy as np
    from gensim.models import KeyedVectors
    from scipy import sparse
    from sklearn.utils.extmath import randomized_svd

    with open(corpus, encoding="utf-8") as lines:
        counts = Counter(word for line in lines for word in line.split())
    index = {word: i for i, (word, count) in enumerate(counts.most_common()) if count >= 5}
    with open(corpus, encoding="utf-8") as lines:
        rows = [
            np.array([index[w] for w in line.split() if w in index], np.int32) for line in lines
        ]
    ids, line_of = np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows)))
    matrix = sparse.csr_array((len(index),) * 2, dtype=np.float32)
    for distance in range(1, 6):
        same = line_of[distance:] == line_of[:-distance]
        cells = ids[:-distance][same], ids[distance:][same]
        matrix += sparse.csr_array((np.ones(same.sum(), np.float32), cells), matrix.shape)
    matrix = (matrix + matrix.T).tocoo()
    totals = matrix.sum(axis=1)
    noise = totals**0.75 / np.sum(totals**0.75)
    matrix.data = np.log(np.maximum(1, matrix.data / totals[matrix.row] / noise[matrix.col]))
    matrix.eliminate_zeros()
    left, values, _ = randomized_svd(matrix.tocsr(), 100, random_state=1)
    vectors = KeyedVectors(100)
    vectors.add_vectors(list(index), left * np.sqrt(values))
    vectors.save_word2vec_format(output, binary=True)


def lsi(corpus: str, output: str) -> None:
    from gensim.corpora import Dictionary
    from gensim.models import KeyedVectors, LogEntropyModel, LsiModel

    with open(corpus, encoding="utf-8") as lines:
        documents = [line.split() for line in lines]
    words = Dictionary(documents)
    words.filter_tokens([word for word, count in words.cfs.items() if count < 5])
    bags = [words.doc2bow(document) for document in documents]
    model = LsiModel(LogEntropyModel(bags)[bags], num_topics=100, id2word=words, random_seed=1)
    order = sorted(words.keys(), key=lambda word: -words.cfs[word])
    vectors = KeyedVectors(100)
    vectors.add_vectors(
        [words[word] for word in order], (model.projection.u * model.projection.s**0.5)[order]
    )
    vectors.save_word2vec_format(output, binary=True)


def keyed_vectors(path: str, action: str, argument: str = "") -> None:
    from gensim.models import KeyedVectors

    if path.endswith(".kv"):
        vectors = KeyedVectors.load(path, mmap="r")
    else:
        vectors = KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))
    if action == "analogy":
        print(vectors.most_similar(["king", "woman"], ["man"]))
    elif action == "save":
        vectors.save(argument)
    elif action == "write":
        vectors.save_word2vec_format(argument)
    elif action == "evaluate":
        print(
            f"gensim's score: {vectors.evaluate_word_analogies(argument)[0]:.6f}", file=sys.stderr
        )
    elif action == "batch":
        for line in sys.stdin:
            print(vectors.most_similar(line.rstrip("\n")))


def phrases(corpus: str) -> None:
    from gensim.models.phrases import Phrases
    from gensim.models.word2vec import LineSentence

    found = Phrases(LineSentence(corpus), min_count=5, threshold=0.5, scoring="npmi").freeze()
    sys.stdout.writelines(" ".join(found[line]) + "\n" for line in LineSentence(corpus))


def learn_pieces(corpus: str, prefix: str) -> None:
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        input=corpus,
        model_prefix=prefix,
        model_type="bpe",
        vocab_size=16_000,
        normalization_rule_name="nmt_nfkc_cf",
        max_sentence_length=1 << 20,
        minloglevel=2,
    )


def pieces(corpus: str, model: str) -> None:
    import sentencepiece

    with open(corpus, encoding="utf-8") as lines:
        cut = sentencepiece.SentencePieceProcessor(model).encode(lines.readlines(), out_type=str)
    sys.stdout.writelines(" ".join(line) + "\n" for line in cut)


def segment(corpus: str) -> None:
    import rjieba

    with open(corpus, encoding="utf-8") as lines:
        for line in lines:
            print(" ".join(filter(str.isalnum, rjieba.cut(line.lower()))))


def random_rows(rows: str, dim: str) -> None:
    import numpy as np

    matrix = np.random.default_rng(1).standard_normal((int(rows), int(dim)), np.float32)
    matrix *= np.geomspace(1, 0.1, int(dim), dtype=np.float32)
    np.save(sys.stdout.buffer, matrix)


def pca(path: str, dim: str, output: str) -> None:
    import numpy as np
    from sklearn.decomposition import PCA

    np.save(output, PCA(int(dim)).fit_transform(np.load(path)))


def compare_subspaces(*paths: str) -> None:
    import numpy as np
    from scipy.linalg import subspace_angles

    angles = subspace_angles(*(np.load(path, mmap_mode="r")[:5000].astype(float) for path in paths))
    print(f"the subspaces differ by {angles.max():.0e} radians", file=sys.stderr)


def tsne(library: str, path: str, top: str) -> None:
    import numpy as np

    rows = np.load(path, mmap_mode="r")[: int(top)]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    if library == "opentsne":
        import openTSNE

        openTSNE.TSNE(n_jobs=-1, random_state=1).fit(rows)
    else:
        from sklearn.manifold import TSNE

        TSNE(n_jobs=-1, random_state=1).fit(rows)


def model2vec_distill(teacher: str, folder: str) -> None:
    from model2vec.distill import distill

    distill(teacher, device="cpu").save_pretrained(folder)


def model2vec_encode(folder: str, text: str, output: str) -> None:
    import numpy as np
    from model2vec import StaticModel

    np.save(output, _timed_encode(StaticModel.from_pretrained(folder), text))


def teacher_encode(teacher: str, text: str) -> None:
    from sentence_transformers import SentenceTransformer

    _timed_encode(SentenceTransformer(teacher, device="cpu"), text)


def _timed_encode(model: Any, text: str) -> Any:
    with open(text) as file:
        lines = file.read().split("\n")[:-1]
    started = time.perf_counter()
    rows = model.encode(lines)
    print(f"encode of {len(lines):,} lines: {time.perf_counter() - started:.2f} s", file=sys.stderr)
    return rows


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
