import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Runner, topic_text
from wordvec_cli import progress

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--heavy", action="store_true", help="run the second tier, and not the first")


def pytest_ignore_collect(collection_path, config):
    """The first tier runs without the libraries that those files import.

    gensim's tests have an environment of their own, and run only when their folder is named.
    """
    left_out = {"gensim"} if config.getoption("heavy") else {"gensim", "heavy"}
    return True if collection_path.name in left_out else None


def pytest_collection_modifyitems(config, items):
    def is_heavy(item):
        return item.path.parent.name == "heavy" or item.get_closest_marker("heavy") is not None

    def is_wanted(item):
        return item.get_closest_marker("both_tiers") or is_heavy(item) == config.getoption("heavy")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, list(items))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped((yield))


def _failed_if_skipped(report):
    """A test that needs more belongs in the second tier, where that is installed."""
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"no test may skip: {report.longrepr}"
    return report


@pytest.fixture
def wv(tmp_path, monkeypatch):
    """Runs commands, in an empty folder that is also the test's working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WV_VECTORS", raising=False)
    return Runner()


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="input.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write_file


@pytest.fixture
def notes(monkeypatch):
    """Collects the notes that the library gives in this process."""
    given = []
    monkeypatch.setattr(progress, "note", given.append)
    return given


@pytest.fixture(scope="session")
def topics(tmp_path_factory):
    """A corpus with enough words and pairs to be cut into several parts, shards and rounds."""
    path = tmp_path_factory.mktemp("corpus") / "topics.txt"
    path.write_text(topic_text(topics=20, words=60, lines=20_000))
    return str(path)


@pytest.fixture(scope="session", autouse=True)
def one_signature_for_each_kernel():
    """Two processes that compile different ones at once can corrupt numba's cache."""
    yield
    modules = [
        module for name, module in sys.modules.items() if name.startswith("wordvec_cli.kernels.")
    ]
    for module in modules:
        for kernel in vars(module).values():
            if (
                getattr(kernel, "targetoptions", {"no_cpython_wrapper": True}).get(
                    "no_cpython_wrapper"
                )
                is None
            ):
                assert len(kernel.signatures) <= 1, kernel.signatures
