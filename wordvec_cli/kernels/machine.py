"""Integer operations that numba lacks: atomics, and reading text many bytes at a time."""

import sys
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wordvec_cli.kernels.simd import Emitter, emitting

_INT8, _INT64 = ir.IntType(8), ir.IntType(64)
PAIRED_AT_ONCE = 8
_YIELD = "SwitchToThread" if sys.platform == "win32" else "sched_yield"


def _atomic(operation: str) -> Any:
    """Changes a 64-bit counter and gives its old value, publishing the thread's earlier writes."""

    @intrinsic
    def change(_: Any, array: Any, index: Any, operand: Any) -> Any:
        def emit(code: Emitter) -> Any:
            (address,) = code.addresses(0, 1, _INT64)
            value = code.value(2, types.int64)
            return code.builder.atomic_rmw(operation, address, value, "acq_rel")

        return emitting(types.int64(array, index, operand), emit)

    return change


atomic_add, atomic_max = _atomic("add"), _atomic("max")


@intrinsic
def atomic_load(_: Any, array: Any, index: Any) -> Any:
    return emitting(
        types.int64(array, index),
        lambda code: code.builder.load_atomic(code.addresses(0, 1, _INT64)[0], "acquire", 8),
    )


@intrinsic
def yield_cpu(_: Any) -> Any:
    return emitting(types.void(), lambda code: code.call(_YIELD, ir.IntType(32)))


@intrinsic
def load_word(_: Any, text: Any, start: Any) -> Any:
    """Eight bytes from any offset, as one little-endian number."""
    return emitting(
        types.uint64(text, start),
        lambda code: code.builder.load(code.addresses(0, 1, _INT64)[0], align=1),
    )


@intrinsic
def store_word(_: Any, text: Any, start: Any, word: Any) -> Any:
    def emit(code: Emitter) -> None:
        code.builder.store(code.value(2, types.uint64), code.addresses(0, 1, _INT64)[0], align=1)

    return emitting(types.void(text, start, word), emit)


@intrinsic
def pair_up(_: Any, pairs: Any, at: Any, word: Any, ids: Any, start: Any) -> Any:
    """Write `word` before each of PAIRED_AT_ONCE neighbouring 32-bit ids."""

    def emit(code: Emitter) -> None:
        count = PAIRED_AT_ONCE
        others = code.builder.load(
            code.addresses(3, 4, ir.VectorType(ir.IntType(32), count))[0], align=4
        )
        words = code.splat(code.value(2, types.int32), count)
        both = code.shuffle(words, others, [i + side for i in range(count) for side in (0, count)])
        code.builder.store(both, code.addresses(0, 1, both.type)[0], align=4)

    return emitting(types.void(pairs, at, word, ids, start), emit)


@intrinsic
def bytes_between(_: Any, text: Any, start: Any, low: Any, high: Any) -> Any:
    """A mask whose bit i tells whether `low <= text[start + i] <= high`, for 64 bytes."""

    def emit(code: Emitter) -> Any:
        builder = code.builder
        loaded = builder.load(code.addresses(0, 1, ir.VectorType(_INT8, 64))[0], align=1)
        least, most = (code.splat(code.value(i, types.uint8), 64) for i in (2, 3))
        inside = builder.icmp_unsigned("<=", builder.sub(loaded, least), builder.sub(most, least))
        return builder.bitcast(inside, _INT64)

    return emitting(types.uint64(text, start, low, high), emit)


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit, or 64."""
    return emitting(
        types.int64(mask),
        lambda code: code.builder.cttz(code.value(0, types.uint64), ir.IntType(1)(0)),
    )


@intrinsic
def count_bits(_: Any, mask: Any) -> Any:
    return emitting(types.int64(mask), lambda code: code.builder.ctpop(code.value(0, types.uint64)))
