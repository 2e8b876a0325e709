"""The table of models, which `--model` chooses from.

A model's module holds its settings and says how to fit it. It imports the engines of `training`
only then, because `--help` and the queries read this table too.
"""

from wordvec_cli.models import base, cbow, glove, lsa, ppmi, skipgram

MODELS: dict[str, type[base.Model]] = {
    model.name: model
    for model in (
        cbow.Cbow,
        skipgram.SkipGram,
        glove.Glove,
        ppmi.Ppmi,
        lsa.Lsa,
    )
}
