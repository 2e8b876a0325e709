import numba
import numpy as np
import pytest
from numba import types
from numba.core.errors import TypingError
from numba.extending import intrinsic

from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline, kernel


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))


@pytest.mark.parametrize("decorate", [helper, inline])
def test_a_helper_is_compiled_once_and_only_into_its_callers(decorate):
    @decorate
    def scaled(number, factor, negates):
        return -number * factor if negates else number * factor

    @kernel
    def combine(number):
        return scaled(number, 2, True) + scaled(number, 30, False) + scaled(1, number, number > 9)

    assert combine(5) == -10 + 150 + 5
    (compiled,) = scaled.overloads.values()
    with pytest.raises(RuntimeError, match="no compiled object"):
        compiled.library.serialize_using_object_code()
    with pytest.raises(TypeError, match="only a kernel can call scaled"):
        scaled(1, 2, True)


def test_a_constant_reaches_an_intrinsic_that_needs_it():
    @intrinsic(prefer_literal=True)
    def digits_in(_, number):
        if isinstance(number, types.IntegerLiteral):
            digits = len(str(number.literal_value))
            return types.int64(number), lambda context, *_: context.get_constant(
                types.int64, digits
            )
        return None

    @inline
    def width(number):
        return digits_in(number)

    assert kernel(lambda: 10 * width(123) + width(4))() == 31


def test_a_mistake_in_a_helper_is_reported():
    @inline
    def mistaken(number):
        return number.missing

    with pytest.raises(TypingError, match="Unknown attribute 'missing'"):
        kernel(lambda: mistaken(1))()


def test_characters_are_numbers_before_llvm_sees_them():
    @inline
    def is_accented(point):
        return point == ord("é")

    assert kernel(lambda point: is_accented(point))(0xE9)
    (compiled,) = is_accented.overloads.values()
    assert "unicode" not in compiled.library.get_llvm_str()


def test_vectors_mix_with_tiles_and_scalars_on_either_side():
    @kernel
    def mix(rows, count, flag):
        both = (0, simd.LANES)
        lanes, tile = simd.load(rows, 0, 0), simd.load(rows, both, 0)
        lanes += 1
        simd.store(rows, both, 0, (count - tile) * lanes / 2.0 + flag * (lanes - np.float32(3)))

    rows = np.arange(2 * simd.LANES, dtype=np.float32).reshape(2, -1)
    expected = (7 - rows) * (rows[0] + 1) / 2 + (rows[0] - 2)
    mix(rows, 7, True)
    np.testing.assert_array_equal(rows, expected)
