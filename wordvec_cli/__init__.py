"""Word embeddings: fast, reproducible, and made for pipes.

    import wordvec_cli as wv
    vectors = wv.train("corpus.txt", tokenize=True, dim=50)
    vectors.neighbors("king")

Each command is a function here, and `wordvec_cli.sklearn.Embedder` is a scikit-learn transformer.
docs/python.md has the rest.
"""

import lazy_loader

# Every command imports this package, and few need much of it. `__init__.pyi` lists the names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
