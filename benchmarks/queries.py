"""Opening and querying vectors, beside gensim's KeyedVectors."""

from benchmarks.data import Data
from benchmarks.measure import GENSIM_PEERS, GENSIM_PYTHON, race, run, show, time_wv

_QUESTION = "king man woman"


def published(data: Data) -> None:
    """Queries, scoring and conversion. Needs --vectors."""
    if data.vectors is None:
        return
    own, text, binary, native = (
        data.path(f"published.{end}") for end in ("wv", "txt", "bin", "kv")
    )
    for path in (own, text, binary):
        run(f"wv convert -q {data.vectors} -o {path}")
    peer = f"{GENSIM_PEERS} keyed_vectors"
    run(f"{peer} {binary} save {native}")
    for name, ours, theirs in (
        (".wv", own, native),
        ("text", text, text),
        ("binary", binary, binary),
    ):
        race(f"analogy on {name}", f"wv analogy -e {ours} {_QUESTION}", f"{peer} {theirs} analogy")
    copy = data.path("copy.txt")
    race("write text", f"wv convert -q {own} -o {copy}", f"{peer} {native} write {copy}")
    words = data.derived("queries.txt", f"sed -n '2,10001s/ .*//p' {text}")
    race(
        "10,000 neighbours", f"wv neighbors -e {own} < {words}", f"{peer} {native} batch < {words}"
    )
    run(f"{GENSIM_PYTHON} -m benchmarks.in_process {own} >&2")
    if data.analogies:
        race(
            "eval", f"wv eval {own} {data.analogies}", f"{peer} {native} evaluate {data.analogies}"
        )
        run(f"wv eval {own} {data.analogies} | cut -f2 >&2")


def huge(data: Data) -> None:
    """Queries on 3M x 300 generated vectors, and on 1,000 of them."""
    matrix, large, small = map(data.path, ("huge.npy", "huge.wv", "small.wv"))
    script = (
        "import numpy as np; np.save(%r, np.random.default_rng(1).random((3000000, 300), 'f4'))"
    )
    run(f'python -c "{script % matrix}" && wv convert -q {matrix} -o {large} && rm {matrix}')
    run(f"wv convert -q {large} --top 1000 -o {small}")
    for query in ("similarity 1 2", "neighbors 1"):
        show(
            f"{query}: 3M beside 1,000",
            time_wv(f"wv {query} -e {large}"),
            time_wv(f"wv {query} -e {small}"),
        )
