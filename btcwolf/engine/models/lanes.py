"""Sixteen single-precision numbers as one value, which a kernel can keep in vector registers.

Numba vectorises loops, but writes their running sums back to memory at every pass.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

intrinsic: Callable[[Any], Any] = extending.intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, array: Any, start: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _VECTOR.as_pointer())


@intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR(None)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """From a contiguous array, counting as if it were flat."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, *values), align=4)

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, *values[:2]), align=4)

    return types.none(array, types.intp, _LANES), generate


@intrinsic
def add_scaled(_: Any, total: Any, weight: Any, lanes: Any) -> Any:
    """total + weight * lanes"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(_VECTOR(None), values[1], index(0))
        weights = builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))
        scaled = builder.fmul(weights, values[2], flags=["contract"])
        return builder.fadd(values[0], scaled, flags=["contract"])

    return _LANES(_LANES, types.float32, _LANES), generate
