"""Counters through which the threads in a kernel share out tasks and wait for each other.

A thread waits only for tasks that another has already claimed. So any number of threads finishes,
and computes what a single thread would.
"""

import numpy as np

from wordvec_cli.core.arrays import Longs, aligned_zeros
from wordvec_cli.kernels.compiler import inline
from wordvec_cli.kernels.machine import atomic_add, atomic_load, atomic_max, yield_cpu

# Each counter has a cache line to itself.
_SPACING = 8
_SPINS_BEFORE_YIELDING = 2000
STOPPED, TASKS, TRAINED, FIRST_FREE = 0, 1, 2, 3


def new_counters(extra: int) -> Longs:
    """The named counters and `extra` more. Python reads counter i as `counters[i, 0]`."""
    return aligned_zeros((FIRST_FREE + extra, _SPACING), np.int64)


@inline
def increase(counters: Longs, counter: int, amount: int) -> int:
    old: int = atomic_add(counters, counter * _SPACING, amount)
    return old


@inline
def count_of(counters: Longs, counter: int) -> int:
    count: int = atomic_load(counters, counter * _SPACING)
    return count


@inline
def take_ticket(counters: Longs, counter: int, limit: int) -> int:
    """The next number, which no other thread gets; -1 once `limit` have been taken."""
    ticket = count_of(counters, counter)
    while ticket < limit:
        seen: int = atomic_max(counters, counter * _SPACING, ticket + 1)
        if seen == ticket:
            return ticket
        ticket = seen
    return -1


@inline
def is_stopped(counters: Longs) -> bool:
    return count_of(counters, STOPPED) > 0


@inline
def idle(spins: int) -> None:
    """After a short wait, let a thread run that may lack a core."""
    if spins > _SPINS_BEFORE_YIELDING:
        yield_cpu()


@inline
def wait_for(counters: Longs, counter: int, value: int) -> bool:
    """Wait until a counter reaches `value`. False means that the run was stopped."""
    spins = 0
    while not is_stopped(counters):
        if count_of(counters, counter) >= value:
            return True
        spins += 1
        idle(spins)
    return False
