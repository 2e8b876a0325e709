"""Vectors of floats for kernels, in portable LLVM IR: the compiler picks the CPU's instructions.

There are two kinds of value. *Lanes* are LANES neighbouring floats of one row. A *tile* is the same
lanes of several rows. Arithmetic mixes them with each other and with scalars, as numpy broadcasts.
Rows are named by their offsets in a flat view of the array: one integer, or a tuple for a tile.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from wordvec_cli.core.arrays import Floats, aligned_zeros
from wordvec_cli.kernels.compiler import CPU_FEATURES

LANES = 16 if "+avx512f" in CPU_FEATURES else 8
"""AVX-512 has 32 registers of 16 floats. AVX2's 16 hold 8 each, and NEON's 32 do so in pairs."""
FLOATS_IN_LINE = 16
QUAD = 4
QUADS = LANES // QUAD

Lanes = Any
Tile = Any
Rows = Any

_INT32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORDS = ir.VectorType(_INT32, LANES)
_UPPER_HALF = _WORDS(-1 << 16)
# Fusing a multiplication with an addition is allowed. Assuming that there is no NaN is not.
_CONTRACT = ("contract",)


def padded(dim: int, multiple: int = LANES) -> int:
    """Rows are whole vectors wide. The extra columns start at zero and stay there.

    The width depends on the CPU, so it must never reach a file.
    """
    return -(-dim // multiple) * multiple


def padded_rows(rows: Floats, multiple: int = LANES) -> Floats:
    wide: Floats = aligned_zeros((len(rows), padded(rows.shape[1], multiple)), "float32")
    wide[:, : rows.shape[1]] = rows
    return wide


class _VectorType(types.Type):
    def __init__(self, rows: int) -> None:
        self.rows = rows
        super().__init__(f"float32x{LANES}x{rows}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: _VectorType) -> None:
        super().__init__(manager, vector_type, ir.ArrayType(_FLOATS, vector_type.rows))


_LANES = _VectorType(1)


class Emitter:
    """The arguments of an intrinsic, and the operations that intrinsics build their code from."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self._types, self._values = signature.args, values

    def value(self, argument: int, as_type: Any) -> Any:
        return self.context.cast(
            self.builder, self._values[argument], self._types[argument], as_type
        )

    def integers(self, argument: int) -> list[Any]:
        if isinstance(self._types[argument], types.UniTuple):
            return list(cgutils.unpack_tuple(self.builder, self._values[argument]))
        return [self.value(argument, types.int64)]

    def addresses(self, array: int, rows: int, pointee: Any, shift: Any = None) -> list[Any]:
        """A pointer into argument `array` for each offset in argument `rows`."""
        builder = self.builder
        base = self.context.make_array(self._types[array])(
            self.context, builder, self._values[array]
        ).data
        if shift is not None:
            base = builder.gep(base, [shift])
        offsets = self.integers(rows)
        return [builder.bitcast(builder.gep(base, [at]), pointee.as_pointer()) for at in offsets]

    def lanes_at(self) -> list[Any]:
        """Pointers for the usual first three arguments: an array, rows and a column."""
        return self.addresses(0, 1, _FLOATS, self.value(2, types.int64))

    def vectors(self, argument: int, count: int) -> list[Any]:
        """An argument broadcast to `count` vectors."""
        if isinstance(kind := self._types[argument], _VectorType):
            rows = [self.builder.extract_value(self._values[argument], i) for i in range(kind.rows)]
            return rows * (count // kind.rows)
        return [self.splat(self.value(argument, types.float32))] * count

    def splat(self, scalar: Any, width: int = LANES) -> Any:
        undefined = ir.VectorType(scalar.type, width)(ir.Undefined)
        first = self.builder.insert_element(undefined, scalar, _INT32(0))
        return self.shuffle(first, undefined, [0] * width)

    def shuffle(self, left: Any, right: Any, picks: list[int]) -> Any:
        return self.builder.shuffle_vector(left, right, ir.VectorType(_INT32, len(picks))(picks))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)


def emitting(signature: Any, emit: Callable[[Emitter], Any]) -> tuple[Any, Any]:
    """What an intrinsic returns. `emit` gives its value; a list stands for lanes or a tile."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = emit(Emitter(context, builder, signature, values))
        if signature.return_type == types.void:
            return context.get_dummy_value()
        return cgutils.pack_array(builder, result) if isinstance(result, list) else result

    return signature, generate


def _shape_of(rows: Any) -> _VectorType:
    return _VectorType(rows.count) if isinstance(rows, types.UniTuple) else _LANES


def row_finder(count: int, step: int = 1) -> Any:
    """An intrinsic that gives the offsets of the rows named by `count` 32-bit ids, `step` apart."""

    @intrinsic
    def row_offsets(_: Any, ids: Any, start: Any, width: Any) -> Any:
        def emit(code: Emitter) -> list[Any]:
            builder, (first,) = code.builder, code.addresses(0, 1, _INT32)
            loaded = [builder.load(builder.gep(first, [_INT32(i * step)])) for i in range(count)]
            scale = code.value(2, types.int64)
            return [builder.mul(builder.zext(row, scale.type), scale) for row in loaded]

        return emitting(types.UniTuple(types.int64, count)(ids, start, width), emit)

    return row_offsets


@intrinsic
def load(_: Any, array: Any, rows: Any, column: Any) -> Any:
    return emitting(
        _shape_of(rows)(array, rows, column),
        lambda code: [code.builder.load(address, align=4) for address in code.lanes_at()],
    )


@intrinsic
def load_bytes(_: Any, array: Any, rows: Any, column: Any) -> Any:
    """The same from an array of int8."""

    def emit(code: Emitter) -> list[Any]:
        kind = ir.VectorType(ir.IntType(8), LANES)
        addresses = code.addresses(0, 1, kind, code.value(2, types.int64))
        return [code.builder.sitofp(code.builder.load(at, align=1), _FLOATS) for at in addresses]

    return emitting(_shape_of(rows)(array, rows, column), emit)


@intrinsic
def store(_: Any, array: Any, rows: Any, column: Any, value: Any) -> Any:
    def emit(code: Emitter) -> None:
        vectors = code.vectors(3, _shape_of(rows).rows)
        for address, vector in zip(code.lanes_at(), vectors, strict=True):
            code.builder.store(vector, address, align=4)

    return emitting(types.void(array, rows, column, value), emit)


@intrinsic
def add_to(_: Any, array: Any, rows: Any, column: Any, addend: Any) -> Any:
    """Add to one row after another, so that a row named twice receives both."""

    def emit(code: Emitter) -> None:
        builder = code.builder
        for address, term in zip(
            code.lanes_at(), code.vectors(3, _shape_of(rows).rows), strict=True
        ):
            total = builder.fadd(builder.load(address, align=4), term, flags=_CONTRACT)
            builder.store(total, address, align=4)

    return emitting(types.void(array, rows, column, addend), emit)


def _prefetcher(is_for_writing: bool) -> Any:
    @intrinsic
    def fetch(_: Any, array: Any, rows: Any, column: Any) -> Any:
        def emit(code: Emitter) -> None:
            hints = [_INT32(hint) for hint in (int(is_for_writing), 3, 1)]
            for address in code.addresses(0, 1, ir.IntType(8), code.value(2, types.int64)):
                code.call("llvm.prefetch.p0", ir.VoidType(), address, *hints)

        return emitting(types.void(array, rows, column), emit)

    return fetch


prefetch = _prefetcher(is_for_writing=False)
"""Start bringing these elements, of an array of any type, into the cache."""
prefetch_to_write = _prefetcher(is_for_writing=True)
"""The same, and take them from any other core, which would otherwise be asked a second time."""


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    return emitting(_LANES(scalar), lambda code: code.vectors(0, 1))


@intrinsic
def zeros(_: Any, rows: Any) -> Any:
    """A tile with as many rows as `rows` names."""
    shape = _shape_of(rows)
    return emitting(shape(rows), lambda _: [_FLOATS([0.0] * LANES)] * shape.rows)


@intrinsic
def spread(_: Any, array: Any, start: Any, step: Any, like: Any) -> Any:
    """A tile of the same size as `like`, whose row i is filled with `array[start + i * step]`."""

    def emit(code: Emitter) -> list[Any]:
        builder, (first,) = code.builder, code.addresses(0, 1, ir.FloatType())
        stride = code.value(2, types.int64)
        places = [builder.mul(stride, stride.type(i)) for i in range(like.rows)]
        return [code.splat(builder.load(builder.gep(first, [place]))) for place in places]

    return emitting(like(array, start, step, like), emit)


@intrinsic
def add_rows(_: Any, lanes: Any, tile: Any) -> Any:
    """Lanes plus every row of a tile."""

    def emit(code: Emitter) -> list[Any]:
        (total,) = code.vectors(0, 1)
        for row in code.vectors(1, tile.rows):
            total = code.builder.fadd(total, row, flags=_CONTRACT)
        return [total]

    return emitting(_LANES(lanes, tile), emit)


@intrinsic
def outer(_: Any, left: Any, right: Any) -> Any:
    """A tile with every row of `right` times the first of `left`, then the second, and so on."""

    def emit(code: Emitter) -> list[Any]:
        pairs = product(code.vectors(0, left.rows), code.vectors(1, right.rows))
        return [code.builder.fmul(a, b, flags=_CONTRACT) for a, b in pairs]

    return emitting(_VectorType(left.rows * right.rows)(left, right), emit)


def _halved(code: Emitter, vectors: list[Any], span: int) -> list[Any]:
    """Add the halves of every `span` lanes. Halving two vectors at a time shares the shuffles."""
    pairs = len(vectors) > 1
    lanes = range(vectors[0].type.count * (2 if pairs else 1))
    low = [lane for lane in lanes if lane % span < span // 2]
    high = [lane + span // 2 for lane in low]
    return [
        code.builder.fadd(code.shuffle(left, right, low), code.shuffle(left, right, high))
        for left, right in zip(vectors[::2], vectors[1::2] if pairs else vectors, strict=True)
    ]


def _folded(code: Emitter, vectors: list[Any], sums: int) -> list[Any]:
    """Vectors that hold, in order, `sums` partial sums of each of `vectors`."""
    span = LANES
    while span > sums:
        vectors, span = _halved(code, vectors, span), span // 2
    return vectors


@intrinsic
def fold(_: Any, tile: Any) -> Any:
    """Squeeze each row into a quad of partial sums, so that QUADS rows become one."""
    return emitting(
        _VectorType(tile.rows // QUADS)(tile),
        lambda code: _folded(code, code.vectors(0, tile.rows), QUAD),
    )


@intrinsic
def quad_sums(_: Any, tile: Any) -> Any:
    """Lane i of quad q is the sum of quad q in row i. Shuffles within quads are the cheap ones."""

    def emit(code: Emitter) -> list[Any]:
        vectors = code.vectors(0, QUAD)
        picks = (0, 2, LANES, LANES + 2)
        even = [quad + pick for quad in range(0, LANES, QUAD) for pick in picks]
        odd = [pick + 1 for pick in even]
        while len(vectors) > 1:
            vectors = [
                code.builder.fadd(code.shuffle(left, right, even), code.shuffle(left, right, odd))
                for left, right in zip(vectors[::2], vectors[1::2], strict=True)
            ]
        return vectors

    return emitting(_LANES(tile), emit)


@intrinsic
def squeeze(_: Any, tile: Any) -> Any:
    """Round each number to its upper 16 bits, so that two rows fit in one."""

    def emit(code: Emitter) -> list[Any]:
        builder, rows = code.builder, code.vectors(0, tile.rows)
        bits = [builder.add(builder.bitcast(row, _WORDS), _WORDS(1 << 15)) for row in rows]
        joined = (
            builder.or_(builder.and_(upper, _UPPER_HALF), builder.lshr(lower, _WORDS(16)))
            for upper, lower in zip(bits[::2], bits[1::2], strict=True)
        )
        return [builder.bitcast(row, _FLOATS) for row in joined]

    return emitting(_VectorType(tile.rows // 2)(tile), emit)


@intrinsic
def unsqueeze(_: Any, tile: Any) -> Any:
    def emit(code: Emitter) -> list[Any]:
        builder = code.builder
        bits = [builder.bitcast(row, _WORDS) for row in code.vectors(0, tile.rows)]
        pairs = [(builder.and_(row, _UPPER_HALF), builder.shl(row, _WORDS(16))) for row in bits]
        return [builder.bitcast(row, _FLOATS) for pair in pairs for row in pair]

    return emitting(_VectorType(2 * tile.rows)(tile), emit)


@intrinsic
def lane_sum(_: Any, lanes: Any) -> Any:
    return emitting(
        types.float32(lanes),
        lambda code: code.builder.extract_element(
            _folded(code, code.vectors(0, 1), 1)[0], _INT32(0)
        ),
    )


@intrinsic
def matches(_: Any, ids: Any, start: Any, wanted: Any) -> Any:
    """1 where the 32-bit `ids[start + lane]` equals `wanted`, else 0. A tuple gives a tile."""

    def emit(code: Emitter) -> list[Any]:
        builder = code.builder
        loaded = builder.load(code.addresses(0, 1, ir.VectorType(_INT32, LANES))[0], align=4)
        ones, zeros = _FLOATS([1.0] * LANES), _FLOATS([0.0] * LANES)
        each = (code.splat(builder.trunc(one, _INT32)) for one in code.integers(2))
        return [builder.select(builder.icmp_signed("==", loaded, one), ones, zeros) for one in each]

    return emitting(_shape_of(wanted)(ids, start, wanted), emit)


@intrinsic
def above(_: Any, lanes: Any, bar: Any) -> Any:
    """A mask whose bit i tells whether lane i exceeds `bar`."""

    def emit(code: Emitter) -> Any:
        builder = code.builder
        greater = builder.fcmp_ordered(">", code.vectors(0, 1)[0], code.vectors(1, 1)[0])
        return builder.zext(builder.bitcast(greater, ir.IntType(LANES)), ir.IntType(64))

    return emitting(types.uint64(lanes, bar), emit)


def _broadcast(left: Any, right: Any) -> _VectorType:
    return _VectorType(max(getattr(side, "rows", 1) for side in (left, right)))


def _combining(combine: Callable[[Emitter, Any, Any], Any], signature: Any) -> tuple[Any, Any]:
    def emit(code: Emitter) -> list[Any]:
        rows = signature.return_type.rows
        operands = zip(code.vectors(0, rows), code.vectors(1, rows), strict=True)
        return [combine(code, a, b) for a, b in operands]

    return emitting(signature, emit)


def _elementwise(combine: Callable[[Emitter, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        return _combining(combine, _broadcast(left, right)(left, right))

    return operation


class _Arithmetic(AbstractTemplate):
    def generic(self, operands: Any, _: Any) -> Any:
        has_vector = any(isinstance(operand, _VectorType) for operand in operands)
        return _broadcast(*operands)(*operands) if has_vector else None


def _define_operator(instruction: str, *symbols: Any) -> None:
    """numba's `overload` would compile a function for each pair of operand types."""

    def combine(code: Emitter, left: Any, right: Any) -> Any:
        return getattr(code.builder, instruction)(left, right, flags=_CONTRACT)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _combining(combine, signature)[1](context, builder, signature, values)

    for symbol in symbols:
        infer_global(symbol)(_Arithmetic)
        lower_builtin(symbol, _VectorType, _VectorType)(generate)
        for scalar in (types.Number, types.Boolean):
            lower_builtin(symbol, _VectorType, scalar)(generate)
            lower_builtin(symbol, scalar, _VectorType)(generate)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub)
_define_operator("fmul", operator.mul)
_define_operator("fdiv", operator.truediv)

# A NaN in the second operand comes through.
maximum = _elementwise(
    lambda code, a, b: code.builder.select(code.builder.fcmp_ordered(">", a, b), a, b)
)
copysign = _elementwise(lambda code, a, b: code.call(f"llvm.copysign.v{LANES}f32", _FLOATS, a, b))
