"""Opening a classifier, whether wv or fastText made it."""

from wordvec_cli.core.classifiers import ClassifierParts
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import kind_of, read_container
from wordvec_cli.formats.files import DetectedFile, open_known
from wordvec_cli.formats.foreign import fasttext_classifier
from wordvec_cli.formats.foreign.fasttext_layout import is_supervised
from wordvec_cli.formats.own.classifiers import classifier_from
from wordvec_cli.formats.registry import OWN
from wordvec_cli.streams.inputs import PathLike


def holds_classifier(found: DetectedFile) -> bool:
    if found.format is OWN:
        return kind_of(found.source) == "classifier"
    is_fasttext = found.format is not None and found.format.name == "fasttext"
    return is_fasttext and is_supervised(found.source)


def read_classifier(found: DetectedFile, verify: bool = False) -> ClassifierParts:
    if found.format is OWN:
        classifier = classifier_from(container := read_container(found.source))
        if verify:
            container.verify()
        return classifier
    if found.format is None or found.format.name != "fasttext":
        raise WvError(f"{found.source.name} holds no classifier; `wv classify train` makes one")
    return fasttext_classifier.read(found.source)


def load_classifier(path: PathLike) -> ClassifierParts:
    with open_known(path) as found:
        return read_classifier(found)
