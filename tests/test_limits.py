import os
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.support import random_vectors, save, topic_text
from wordvec_cli import limits, parallel
from wordvec_cli.core import arrays
from wordvec_cli.core.arrays import check_memory
from wordvec_cli.errors import WvError


@pytest.fixture
def container(write, monkeypatch, tmp_path):
    """Puts the process into the control group jobs/one, on a machine with 64 CPUs."""
    groups = write("4:memory:/jobs/one\n2:cpu,cpuacct:/jobs/one\n0::/jobs/one\n", "memberships")
    monkeypatch.setattr(limits, "_MEMBERSHIPS", Path(groups))
    monkeypatch.setattr(limits, "_GROUPS", tmp_path / "groups")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    return lambda files: [write(f"{text}\n", f"groups/{name}") for name, text in files.items()]


@pytest.mark.parametrize(
    ("files", "cpus"),
    [
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "max 100000", "jobs/two/cpu.max": "100000 100000"}, 64),
        ({"jobs/cpu.max": "300000 100000", "jobs/one/cpu.max": "800000 100000"}, 3),
        ({"cpu.max": "9900000 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": 20000, "cpu/cpu.cfs_period_us": 100000}, 1),
        ({"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
        ({"cpu/jobs/one/cpu.cfs_quota_us": 200000, "cpu/jobs/one/cpu.cfs_period_us": 50000}, 4),
    ],
)
def test_the_tightest_cpu_quota_sets_the_default_threads(container, files, cpus):
    container(files)
    assert (parallel.Workers().count, parallel.Workers(7).count) == (cpus, 7)


@pytest.mark.parametrize(
    "file",
    [
        "memory.max",
        "jobs/memory.max",
        "memory/memory.limit_in_bytes",
        "memory/jobs/one/memory.limit_in_bytes",
    ],
)
def test_a_memory_limit_refuses_a_larger_job(container, file):
    container({"jobs/one/memory.max": "max", file: 300_000_000})
    check_memory(300_000_000, "this", "shrink it")
    with pytest.raises(WvError, match="needs 380 MB of memory, and there is 300 MB"):
        check_memory(380_000_000, "this", "shrink it")


@pytest.mark.parametrize(
    ("command", "module", "spill"),
    [("vocab", "vocabularies", "SpilledCounts.add"), ("cooc", "window_counts", "RunningSum.add")],
)
def test_counting_spills_within_a_memory_limit(
    wv, container, write, monkeypatch, command, module, spill
):
    target, spills = f"wordvec_cli.counting.{module}.{spill}", []
    original = resolve_name(target)
    monkeypatch.setattr(target, lambda *given: spills.append(original(*given)))
    # So small a limit would refuse the table of words.
    monkeypatch.setattr(arrays, "usable_memory", lambda: 1 << 30)
    text = write(topic_text(100, 200, 3000))
    wv(command, text, "-o", os.devnull)
    unlimited = len(spills)
    container({"memory.max": 1 << 20})
    wv(command, text, "-o", os.devnull)
    assert len(spills) > 2 * unlimited


def test_the_threads_option_bounds_the_reading_of_vectors_too(wv, container, tmp_path, monkeypatch):
    path, sizes = save(random_vectors(9, 4), tmp_path / "v.txt", "word2vec"), []
    pool = parallel.ThreadPoolExecutor
    monkeypatch.setattr(
        parallel, "ThreadPoolExecutor", lambda size: sizes.append(size) or pool(size)
    )
    wv("neighbors", "w1", "-e", path, "--threads", "3")
    assert sizes[0] == max(sizes) == 3
