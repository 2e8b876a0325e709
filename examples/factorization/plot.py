"""Plot learnt dot products against their predicted optima. Prints each slope, offset and r."""

import math
import sys
from collections import Counter

import numpy as np
from matplotlib.figure import Figure

import wordvec_cli

# A rarer pair is trained too seldom to settle.
FEWEST_OCCURRENCES = 50


def main(counts_path: str, negative_path: str, nce_path: str, negatives: str, picture: str) -> None:
    with open(counts_path, encoding="utf-8") as lines:
        counts = {(word, context): float(n) for word, context, n in map(str.split, lines)}
    by_word: Counter[str] = Counter()
    by_context: Counter[str] = Counter()
    for (word, context), count in counts.items():
        by_word[word] += count
        by_context[context] += count
    pairs = [pair for pair, count in counts.items() if count >= FEWEST_OCCURRENCES]
    conditional = np.log([counts[word, context] / by_word[word] for word, context in pairs])
    pmi = conditional - np.log([by_context[context] / by_context.total() for _, context in pairs])

    figure = Figure(figsize=(9, 4.2), layout="constrained")
    panels = [
        ("negative sampling", negative_path, "PMI(w, c) - log k", pmi - math.log(int(negatives))),
        ("NCE", nce_path, "log p(c | w)", conditional),
    ]
    for axes, (title, path, formula, predicted) in zip(figure.subplots(1, 2), panels, strict=True):
        words = wordvec_cli.load(path)
        contexts = words.contexts()
        learnt = [wordvec_cli.vector(words, w) @ wordvec_cli.vector(contexts, c) for w, c in pairs]
        slope, r = np.polyfit(predicted, learnt, 1)[0], np.corrcoef(predicted, learnt)[0, 1]
        print(f"{title}\t{slope:.3f}\t{np.mean(learnt - predicted):.3f}\t{r:.3f}")
        axes.scatter(predicted, learnt, s=3, alpha=0.3, linewidths=0)
        axes.axline((predicted[0],) * 2, slope=1, color="black", linewidth=0.7)
        axes.set(title=f"{title}: slope {slope:.2f}, r = {r:.3f}", xlabel=formula, ylabel="w · c")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
