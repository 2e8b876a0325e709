"""Alignment beside VecMap, reduction beside scikit-learn and openTSNE, and senses."""

import sys

from benchmarks.data import Data
from benchmarks.measure import PEERS, race, run, show, time_wv


def _languages(data: Data) -> tuple[str, str]:
    corpora = {"source.wv": data.corpus, "target.wv": data.other_language}
    source, target = (
        data.derived(name, f"wv train -q --tokenize --model cbow {text}")
        for name, text in corpora.items()
    )
    return source, target


def _vecmap(data: Data, options: str) -> str:
    assert data.dictionaries is not None
    texts = [
        data.derived(f"{n}.vec", f"wv convert -q {side} --to word2vec")
        for n, side in enumerate(_languages(data))
    ]
    mapped = f"{data.path('source.mapped')} {data.path('target.mapped')}"
    return (
        f"{sys.executable} {data.vecmap}/map_embeddings.py {options} {' '.join(texts)} {mapped} "
        "2> /dev/null && "
        f"{sys.executable} {data.vecmap}/eval_translation.py {mapped} "
        f"-d {data.dictionaries[1]} --retrieval csls >&2"
    )


def _wv(data: Data, options: str, scoring: str = "") -> str:
    assert data.dictionaries is not None
    (source, target), mapping = _languages(data), data.path("languages.map")
    return (
        f"wv align -q {source} {target} {options} -o {mapping} && wv eval -q {source} "
        f"{data.dictionaries[1]} --map {mapping} --target {target} {scoring} "
        "| sed -n 1p | cut -f2-5 >&2"
    )


def supervised(data: Data) -> None:
    """Fitting and scoring. Needs --other-language, --dictionaries and --vecmap."""
    if not (data.other_language and data.dictionaries and data.vecmap):
        return
    seeds = f"--dictionary {data.dictionaries[0]}"
    peer = race(
        "vecmap",
        _wv(data, f"{seeds} --method vecmap"),
        _vecmap(data, f"--supervised {data.dictionaries[0]}"),
    )
    for method in ("procrustes", "contrastive"):
        show(method, run(_wv(data, f"{seeds} --method {method}")), peer)
    show("contrastive, plain CSLS", run(_wv(data, seeds, "--retrieval csls")), peer)
    source, target = _languages(data)
    word = f"$(sed -n '1s/[[:space:]].*//p' {data.dictionaries[1]})"
    show(
        "translate",
        time_wv(f"wv translate -q {data.path('languages.map')} {source} {target} {word}"),
    )


def unsupervised(data: Data) -> None:
    """With no seeds, and with 25. VecMap takes over an hour."""
    if not (data.other_language and data.dictionaries):
        return
    peer = run(_vecmap(data, "--unsupervised")) if data.vecmap else None
    for seed in range(1, 6):
        show(f"seed {seed}", run(_wv(data, f"--unsupervised --seed {seed}")), peer)
    few = data.derived("few.txt", f"awk 'NR % 400 == 0 && n++ < 25' {data.dictionaries[0]}")
    show("25 pairs", run(_wv(data, f"--dictionary {few} --refine")), peer)


def reduction(data: Data) -> None:
    """PCA of --vectors and of 1M x 300 generated ones; t-SNE of the first of --vectors."""
    inputs = {"1M x 300": (data.derived("million.npy", f"{PEERS} random_rows 1000000 300"), 100)}
    if data.vectors is not None:
        inputs["published"] = (
            data.derived("published.npy", f"wv convert -q {data.vectors} --to npy"),
            25,
        )
    ours, theirs = data.path("ours.npy"), data.path("theirs.npy")
    for name, (rows, dim) in inputs.items():
        peer = race(
            f"pca, {name}, .npy",
            f"wv reduce -q {rows} --dim {dim} -o {ours}",
            f"{PEERS} pca {rows} {dim} {theirs}",
        )
        run(f"{PEERS} compare_subspaces {ours} {theirs}")
        own = data.derived(f"{dim}.wv", f"wv convert -q {rows}")
        show(
            f"pca, {name}, .wv",
            time_wv(f"wv reduce -q {own} --dim {dim} -o {data.path('reduced.wv')}"),
            peer,
        )
    for top in (3000, 10_000) if data.vectors else ():
        timed = run(f"wv reduce -q {own} --method tsne --top {top} -o {ours}")
        for library in ("opentsne", "sklearn"):
            show(f"t-SNE of {top:,}, {library}", timed, run(f"{PEERS} tsne {library} {rows} {top}"))


def senses(data: Data) -> None:
    """Induction beside training plain CBOW. --sense-sets are scored."""
    vectors, split = data.path("words.wv"), data.path("senses.wv")
    training = run(f"wv train -q --tokenize --model cbow {data.raw} -o {vectors}")
    for options in (
        "--method fcse1",
        "--method fcse2",
        "--method fcse1 --plain",
        "--method fcse2 --plain",
    ):
        show(
            options,
            run(f"wv senses induce -q {data.raw} -e {vectors} {options} -o {split}"),
            training,
        )
        for test in data.sense_sets:
            run(f"wv eval {split} {test} | cut -f2,3 >&2")
