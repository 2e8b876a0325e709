"""The CPUs and the memory that the machine, and any container around the process, allow.

loky counts CPUs too, but it adds 14 ms to every query, knows no memory limits, and misses the
nested control groups of systemd and Slurm.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
# The page cache and other processes need the rest.
_LARGEST_BUDGET_SHARE = 0.75


def usable_cpus() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    cpus = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    quotas = [
        *_limits("", "cpu.max"),
        *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return min([cpus, *(math.ceil(quota[0] / quota[-1]) for quota in quotas)])


def usable_memory() -> float:
    """In bytes; infinite where the system does not tell."""
    if not hasattr(os, "sysconf"):
        return math.inf
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([physical, *(limit[0] for limit in limits)])


def affordable(budget: int) -> int:
    """A budget of memory, lowered if spending it would get the process killed."""
    return int(min(budget, _LARGEST_BUDGET_SHARE * usable_memory()))


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in some files, for the process's control group and each one around it.

    Version 1 has a tree for each controller, and version 2 one whose controller is "".
    """
    group = _own_group(controller)
    # A container may see its own group as the root, under which its full path does not exist.
    for level in (group, *group.parents):
        folder = _GROUPS / controller / level
        try:
            numbers = [int(word) for file in files for word in (folder / file).read_bytes().split()]
        except (OSError, ValueError):  # "max" is no limit, and nor is -1.
            continue
        if numbers and min(numbers) > 0:
            yield numbers


def _own_group(controller: str) -> PurePosixPath:
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                return PurePosixPath(path.lstrip("/"))
    return PurePosixPath()
