"""Operations on scalars that load SymPy only if an irrational turns up."""

from collections.abc import Mapping
from functools import reduce
from operator import mul

from flint import fmpq

from exactproj.algebra.factored import factorise
from exactproj.algebra.ring import Generator, Poly
from exactproj.algebra.scalar import (
    ONE,
    Ratio,
    Require,
    Scalar,
    generators,
    integer_power,
    parameters,
    total,
    variable,
    whole,
)
from exactproj.algebra.signs import NONZERO

FUNCTIONS = (
    "sqrt",
    "exp",
    "log",
    "ln",
    "abs",
    "Abs",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
)


def power(base: Scalar, exponent: Scalar, require: Require) -> Scalar:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return integer_power(base, int(exponent.p), require)
    from exactproj.algebra import bridge

    return bridge.power(base, exponent, require)


def call(name: str, argument: Scalar, require: Require) -> Scalar:
    """One of FUNCTIONS."""
    if name == "sqrt":
        return rational_root(argument) or power(argument, fmpq(1, 2), require)
    import sympy

    from exactproj.algebra import bridge

    return bridge.apply(getattr(sympy, "Abs" if name == "abs" else name), [argument], require)


def pi() -> Scalar:
    import sympy

    return variable(Generator("pi", frozenset({1}), sympy.pi))


def rational_root(value: Scalar) -> fmpq | None:
    if isinstance(value, fmpq) and value >= 0 and (root := fmpq(value.p.isqrt(), value.q.isqrt())) ** 2 == value:
        return root
    return None


def formal_root(value: Scalar) -> Scalar | None:
    """The square root of a perfect square such as 9s², with no regard to its sign."""
    if isinstance(value, fmpq):
        return rational_root(value)
    (above, top), (below, bottom) = factorise(value.num, value.ring), factorise(value.den, value.ring)
    root = rational_root(fmpq(above, below))
    powers = [*top, *((factor, -k) for factor, k in bottom)]
    if root is None or any(k % 2 for _, k in powers):
        return None
    return reduce(mul, (integer_power(whole(factor, value.ring), k // 2) for factor, k in powers), ONE) * root


def simplified(value: Scalar) -> Scalar:
    if isinstance(value, Ratio) and value.ring.has_atoms and any(g.atom is not None for g in generators(value)):
        from exactproj.algebra import bridge

        return bridge.simplified(value)
    return value


def substituted(value: Scalar, values: Mapping[str, Scalar], require: Require) -> Scalar:
    """Put values in for parameters, by name."""
    if isinstance(value, fmpq) or not parameters(value) & values.keys():
        return value

    def replaced(generator: Generator) -> Scalar:
        if generator.atom is None or not generator.parameters & values.keys():
            return values.get(generator.name, variable(generator))
        from exactproj.algebra import bridge, irrational

        def leaf(symbol: object) -> Scalar:
            return replaced(Generator(str(symbol), irrational.possible_signs(symbol)))

        return bridge.from_sympy(generator.atom, leaf, require)

    new = {generator: replaced(generator) for generator in generators(value)}
    ring = value.ring

    def evaluated(poly: Poly) -> Scalar:
        return total(
            reduce(mul, (integer_power(new[g], k) for g, k in powers), ONE) * fmpq(coefficient)
            for coefficient, powers in ring.terms(poly)
        )

    bottom = evaluated(value.den)
    require(bottom, NONZERO)
    return simplified(evaluated(value.num) / bottom)


def approximate(constant: Scalar, digits: int) -> fmpq:
    """The constant itself if it is rational, or else a rational that agrees with it to this many digits."""
    if isinstance(constant, fmpq):
        return constant
    from exactproj.algebra import bridge

    return bridge.approximate(constant, digits)
