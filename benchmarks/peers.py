"""What wv is timed against. Each is a process of its own: `python peers.py NAME ARGUMENT...`."""

import re
import sys
from collections import Counter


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


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
