"""Three operations on lanes that the learners' inner loops need."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from formbook.numerics.lanes import VECTOR, WIDTH, Number, define, lanes

SATURATION = 20.0
"""Beyond this, `squash` is flat. That is within 3e-9, and keeps slow subnormal numbers away."""

_BITS = ir.VectorType(ir.IntType(32), WIDTH)
_ROUNDER = 1.5 * 2**23  # adding it leaves the nearest integer in a float32's lowest bits


def multiply_add(a: Number, b: Number, c: Number) -> Number:
    """a * b + c, never regrouped: a sum comes out the same however many zeros follow it."""
    return a * b + c


def squash(x: Number) -> Number:
    """The sigmoid to a relative 2e-6, in half the instructions of the exact one."""
    return 1 / (1 + math.exp(-max(-SATURATION, min(x, SATURATION))))


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, width = args[0], WIDTH
        while width := width // 2:
            half = ir.VectorType(ir.IntType(32), width)
            low = builder.shuffle_vector(vector, vector, half(list(range(width))))
            high = builder.shuffle_vector(vector, vector, half(list(range(width, 2 * width))))
            vector = builder.fadd(low, high, flags=["nsz"])
        return builder.fpext(builder.extract_element(vector, ir.IntType(32)(0)), ir.DoubleType())

    return types.float64(lanes), generate


def _multiply_add(builder: Any, *vectors: Any) -> Any:
    kind, name = ir.FunctionType(VECTOR, [VECTOR] * 3), f"llvm.fmuladd.v{WIDTH}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), vectors)


def _squash(builder: Any, x: Any) -> Any:
    """With x = r - n ln 2, exp(-x) is 2^n (a - r) / (a + r), where a = r coth(r / 2).

    A short series gives a, and the sigmoid's own division does for both fractions.
    """
    for comparison, limit in ((">", VECTOR(-SATURATION)), ("<", VECTOR(SATURATION))):
        x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
    rounded = _multiply_add(builder, x, VECTOR(-1 / math.log(2)), VECTOR(_ROUNDER))
    n = builder.fsub(rounded, VECTOR(_ROUNDER), flags=["nsz"])
    r = _multiply_add(builder, n, VECTOR(math.log(2)), x)
    a = _multiply_add(builder, builder.fmul(r, r, flags=["nsz"]), VECTOR(0.166376), VECTOR(2.0))
    above, below = builder.fadd(a, r, flags=["nsz"]), builder.fsub(a, r, flags=["nsz"])
    exponent = builder.shl(builder.bitcast(rounded, _BITS), _BITS(23))
    below = builder.bitcast(builder.add(builder.bitcast(below, _BITS), exponent), VECTOR)
    return builder.fdiv(above, builder.fadd(above, below, flags=["nsz"]), flags=["nsz"])


define(multiply_add, _multiply_add, arity=3)
define(squash, _squash, arity=1)
