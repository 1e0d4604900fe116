"""Exact values as SymPy objects, in the caller's own symbols."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy
from flint import fmpq
from sympy.polys.matrices import DomainMatrix

from exactproj.algebra import irrational
from exactproj.algebra.conditions import Condition, Minor
from exactproj.algebra.factored import factored
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.ring import Generator, Poly, Ring
from exactproj.algebra.scalar import Scalar
from exactproj.algebra.signs import RELATIONS


class Exporter:
    def __init__(self, originals: Mapping[str, Any]) -> None:
        self._originals = originals
        self._polynomials: dict[tuple[Ring, str], Any] = {}  # the entries of a result share their denominator
        self._power = cache(lambda generator, k: self.generator(generator) ** k)

    def generator(self, generator: Generator) -> Any:
        value = irrational.expression(generator)
        return value.xreplace({symbol: self._originals.get(symbol.name, symbol) for symbol in value.free_symbols})

    def scalar(self, value: Scalar) -> Any:
        if isinstance(value, fmpq):
            return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))
        coefficient, top, bottom = factored(value)
        powers = [*top, *((factor, -k) for factor, k in bottom)]
        return sympy.Mul(self.scalar(coefficient), *(self._polynomial(factor, value.ring) ** k for factor, k in powers))

    def matrix(self, matrix: Matrix) -> Any:
        if matrix.ring or not isinstance(sympy.QQ.one, fmpq):
            return sympy.ImmutableMatrix(*matrix.shape, list(map(self.scalar, matrix.entries)))
        # SymPy keeps rational matrices as FLINT numbers too, so no entry needs converting.
        rows: Any = {i: cells for i, row in enumerate(matrix.rows) if (cells := {j: e for j, e in enumerate(row) if e})}
        representation = DomainMatrix(rows, matrix.shape, sympy.QQ)
        is_integer = all(entry.denominator == 1 for cells in rows.values() for entry in cells.values())
        return sympy.ImmutableMatrix._fromrep(representation.convert_to(sympy.ZZ) if is_integer else representation)

    def condition(self, condition: Condition | Minor) -> Any:
        if isinstance(condition, Minor):
            return sympy.Gt(sympy.Determinant(self.matrix(Matrix.of(condition.rows))), 0, evaluate=False)
        left = condition.left_side(self._polynomial, self.scalar)
        return sympy.Rel(left, 0, RELATIONS[condition.signs], evaluate=False)

    def is_carried(self, assumption: Condition) -> bool:
        """Whether the symbol that the caller gets back has this sign among its own assumptions."""
        return irrational.possible_signs(self.scalar(assumption.value)) <= assumption.signs

    def _polynomial(self, poly: Poly, ring: Ring) -> Any:
        key = ring, str(poly)
        if key not in self._polynomials:
            terms = (sympy.Mul(int(c), *(self._power(g, k) for g, k in powers)) for c, powers in ring.terms(poly))
            self._polynomials[key] = sympy.Add(*terms)
        return self._polynomials[key]
