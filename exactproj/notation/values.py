"""Exact values as expressions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from flint import fmpq

from exactproj.algebra.decimals import Decimals, terminating
from exactproj.algebra.factored import Factors, factored, ordered_terms
from exactproj.algebra.ring import Generator, Poly, Ring
from exactproj.algebra.scalar import Scalar, ratio
from exactproj.letters import GREEK, plain
from exactproj.notation.expressions import Expr, Name, Number, Power, call, integer, product, signed_sum, split_sign

_LETTER = re.compile(
    rf"(?P<base>{'|'.join(GREEK)}|[A-Za-z])(?P<accent>bar(?=_?[0-9])|)(?:_?([0-9]{{1,4}})|_([A-Za-z0-9]{{1,3}}))?"
)
_DECIMAL_PLACES = 12
_COLLECTED_TERMS = 120


def spell(names: Iterable[str]) -> dict[str, Name]:
    """How each of a user's names is printed: sigma1 as σ₁, feed_rate as typed, and as typed if two would look alike."""
    spelled = {}
    for name in names:
        if match := _LETTER.fullmatch(plain(name)):
            accent: Any = match["accent"]
            spelled[name] = Name(GREEK.get(match["base"], match["base"]), match[3] or match[4] or "", accent, True)
        else:
            spelled[name] = Name(name, is_users=True)
    counts = Counter(spelled.values())
    return {name: Name(name, is_users=True) if counts[look] > 1 else look for name, look in spelled.items()}


def decimal(value: Decimals) -> Expr:
    """Positional where that is short, and otherwise with a power of ten."""
    if not value.digits or (-7 < value.magnitude < 12 and value.exponent <= 0):
        return integer(value.positional())
    sign, mantissa = split_sign(integer(value.mantissa().positional()))
    return signed_sum([(sign, mantissa * Power(Number("10"), integer(fmpq(value.magnitude))))])


def rational(value: fmpq, in_decimals: bool = False) -> Expr:
    if value.q == 1:
        return integer(value)
    if in_decimals and (expansion := terminating(value, _DECIMAL_PLACES)):
        return integer(expansion.positional())
    fraction = Number(str(abs(value.p))) / Number(str(value.q))
    return -fraction if value < 0 else fraction


class Speller:
    """Writes scalars in one problem's names and style."""

    def __init__(self, names: Mapping[str, Name], in_decimals: bool, data: set[Generator]) -> None:
        self._data = data
        self._names = names
        self._in_decimals = in_decimals

    def scalar(self, value: Scalar, under: tuple[Expr, ...] = ()) -> Expr:
        """`under` holds further factors for the denominator."""
        if isinstance(value, fmpq):
            if not under:
                return rational(value, self._in_decimals)
            coefficient, top, bottom = value, [], []
        else:
            coefficient, above, below = factored(value)
            top, bottom = self._powers(above, value.ring), self._powers(below, value.ring)
        top = [integer(abs(coefficient.p))] * (abs(coefficient.p) != 1) + top
        bottom = [integer(coefficient.q)] * (coefficient.q != 1) + bottom + list(under)
        magnitude = product(top) / product(bottom) if bottom else product(top)
        return -magnitude if coefficient < 0 else magnitude

    def polynomial(self, poly: Poly, ring: Ring) -> Expr:
        if collected := self._collected(poly, ring):
            return collected
        terms = []
        for coefficient, powers in ordered_terms(poly, ring):
            factors = [integer(abs(coefficient))] * (abs(coefficient) != 1)
            factors += [self._generator(generator, k) for generator, k in powers]
            terms.append((1 if coefficient > 0 else -1, product(factors)))
        return signed_sum(terms)

    def _collected(self, poly: Poly, ring: Ring) -> Expr | None:
        """A polynomial that is linear in the data, as a weight on each datum, if that gathers any terms."""
        if len(poly) > _COLLECTED_TERMS:
            return None
        data = [(i, generator) for i, generator in enumerate(ring.generators) if generator in self._data]
        weights = [(weight, generator) for i, generator in data if (weight := poly.derivative(i))]
        if all(len(weight) == 1 for weight, _ in weights) or any(self._data & {*ring.used(w)} for w, _ in weights):
            return None
        terms = []
        for weight, generator in weights:
            sign, factor = split_sign(self.scalar(ratio(weight, ring.lift(1), ring)))
            datum = self._generator(generator)
            terms.append((sign, datum if factor == Number("1") else factor * datum))
        rest = poly.subs({i: 0 for i, _ in data})
        return signed_sum(terms + ([split_sign(self.scalar(ratio(rest, ring.lift(1), ring)))] if rest else []))

    def _powers(self, factors: Factors, ring: Ring) -> list[Expr]:
        return [self.polynomial(poly, ring) ** k for poly, k in sorted(factors, key=lambda pair: len(pair[0]))]

    def _generator(self, generator: Generator, k: int = 1) -> Expr:
        if generator.atom is None:
            return (self._names.get(generator.name) or Name(generator.name)) ** k
        from exactproj.algebra.bridge import absorb

        atom = generator.atom
        if atom.is_Pow:
            base, exponent = self.scalar(absorb(atom.base)), absorb(atom.exp * k)
            if isinstance(exponent, fmpq):
                return call("sqrt", base) if exponent == fmpq(1, 2) else Power(base, rational(exponent))
            return Power(base, self.scalar(exponent))
        if atom.args:
            return call(str(atom.func), *(self.scalar(absorb(argument)) for argument in atom.args)) ** k
        return {"pi": Name("π"), "exp(1)": call("exp", Number("1"))}.get(generator.name, Name(generator.name)) ** k
