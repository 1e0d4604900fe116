"""Each computation of a projection as a chain: the formula, the numbers put in, and the result."""

from collections.abc import Iterator
from functools import cached_property

from flint import fmpq

from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import Ratio, Scalar
from exactproj.explain.symbols import FORMULAS, LAM, LETTERS, ONE, SIGMA, XBAR, A, B, D, G, K
from exactproj.explain.writer import Writer
from exactproj.model.projection import Projection
from exactproj.notation.blocks import Claim, Equation, equal
from exactproj.notation.expressions import Expr, Name, Quotient, column, product, signed_sum, split_sign, substitute

INVERTED = 6  # the largest G whose inverse is written out
_SPELLED_OUT = 9  # the most terms in a sum that is written term by term
_SPELLED_CHARACTERS = 120
_SPELLED_ENTRIES = 24  # the most entries of a product that are worked one by one
_FORMULAS_FOR_ONE = FORMULAS | {"lam": D / G, "distance": D * LAM}  # with one restriction, these are numbers


class Working:
    """`in_detail` also shows the arithmetic inside each product."""

    def __init__(self, writer: Writer, projection: Projection, in_detail: bool = False) -> None:
        self.writer, self.projection, self.in_detail = writer, projection, in_detail
        self.r = projection.A.shape[0]

    def chain(self, step: str) -> Equation:
        numbers_put_in = {
            "discrepancy": self._discrepancy,
            "direction": self._direction,
            "gram": self._gram,
            "gram_inverse": self._gram_inverse,
            "lam": self._lam,
            "correction": self._correction,
            "mu": self._mu,
            "distance": self._distance,
        }[step]
        formula = (FORMULAS if self.r > 1 else _FORMULAS_FOR_ONE).get(step)
        members = [*([formula] if formula else []), *numbers_put_in()]
        result = self.writer.result(self.projection[step], with_decimals=step in ("lam", "mu", "distance"))
        if step == "gram_inverse" and self.r > 1 and members:
            result = []
        return equal(LETTERS[step], *members, claim=Claim.SOLUTION).extended(result)

    def outline(self, step: str) -> Equation:
        """The chain without its result, if that is a long formula, which the answer gives."""
        chain, value = self.chain(step), self.projection[step]
        is_long = value.ring and not self.writer.is_short(value) and self.writer.result(value)
        return Equation(chain.first, chain.links[:-1], chain.claim) if is_long and len(chain.links) > 1 else chain

    def entrywise(self, name: Name, left: Matrix, right: Matrix) -> list[Equation]:
        """A product of matrices, one entry at a time."""
        if not self.in_detail or right.shape[1] == 1 or left.shape[0] * right.shape[1] > _SPELLED_ENTRIES:
            return []
        if not self.writer.is_short(left, right):
            return []
        return [
            equal(name.sub(i, j), self._dot(row, entries), self.writer.scalar(value))
            for i, (row, values) in enumerate(zip(left.rows, (left @ right).rows))
            for j, (entries, value) in enumerate(zip(right.T.rows, values))
        ]

    def _put(self, formula: Expr, values: dict[Expr, Matrix]) -> Iterator[Expr]:
        if self.writer.is_short(*values.values()):
            yield substitute(formula, {name: self.writer.matrix(value) for name, value in values.items()})

    def _dot(self, row: list[Scalar], entries: list[Scalar]) -> Expr:
        write = self.writer.scalar
        pairs = [(a, b) for a, b in zip(row, entries) if len(row) <= 3 or (a and b)]
        return signed_sum((1, product([write(a), write(b)])) for a, b in pairs)

    def _inside(self, left: Matrix, vector: Matrix) -> Expr:
        sums = [self._dot(row, vector.entries) for row in left.rows]
        return column(sums) if len(sums) > 1 else sums[0]

    def _weighted(self, terms: list[tuple[list[Scalar], Scalar]]) -> Expr:
        """A sum of coefficients times data. Coefficients of ±1 go unwritten, and a repeated one is a square."""
        write = self.writer.scalar
        written = []
        for coefficients, datum in terms:
            factors = [write(c) for c in coefficients if c not in (1, -1)]
            if len(factors) == 2 and factors[0] == factors[1]:
                factors = [factors[0] ** 2]
            written.append(((-1) ** coefficients.count(fmpq(-1)), product([*factors, write(datum)])))
        return signed_sum(written)

    def _discrepancy(self) -> Iterator[Expr]:
        s, writer = self.projection, self.writer
        if self.r == 1:
            terms = [([a], x) for a, x in zip(s.A.entries, s.xbar.entries) if a]
            if len(terms) <= _SPELLED_OUT and writer.is_short(s.b, *(v for (a,), x in terms for v in (a, x))):
                yield self._weighted(terms) - writer.matrix(s.b)
            return
        yield from self._put(FORMULAS["discrepancy"], {A: s.A, XBAR: s.xbar, B: s.b})
        if self.in_detail and writer.is_short(s.A, s.xbar, s.b):
            yield column(self._dot(row, s.xbar.entries) - writer.scalar(b) for row, b in zip(s.A.rows, s.b.entries))

    def _direction(self) -> Iterator[Expr]:
        s = self.projection
        yield from self._put(FORMULAS["direction"], {SIGMA: s.sigma, A.T: s.A.T})
        if self.in_detail and self.r == 1 and self.writer.is_short(s.sigma, s.A):
            yield self._inside(s.sigma, s.A.T)

    def _gram(self) -> Iterator[Expr]:
        s = self.projection
        if self.r == 1 and self.writer.is_short(s.A, s.sigma):
            a = s.A.entries
            terms = [
                ([a[i], a[j]], v)
                for i, row in enumerate(s.sigma.rows)
                for j, v in enumerate(row)
                if a[i] and a[j] and v
            ]
            if (
                len(terms) <= _SPELLED_OUT
                and sum(len(str(c)) + len(str(v)) for (c, _), v in terms) < _SPELLED_CHARACTERS
            ):
                yield self._weighted(terms)
                if any(c not in (1, -1) for pair, _ in terms for c in pair) and not s.A.ring:
                    yield self.writer.combination(
                        (u * w, None) if v == 1 else (u * w, self.writer.scalar(v)) for (u, w), v in terms
                    )
                return
        yield A * K
        yield from self._put(A * K, {A: s.A, K: s.direction})
        if self.in_detail and self.r == 1 and self.writer.is_short(s.A, s.direction):
            yield self._inside(s.A, s.direction)

    @cached_property
    def _inverse_parts(self) -> tuple[Expr, Matrix] | None:
        """G⁻¹ as a written divisor and a matrix with simpler entries."""
        gram, writer = self.projection.gram, self.writer
        if self.r > INVERTED or not writer.is_short(gram) or (gram.ring and self.r > 3):
            return None
        inverse, divisor = self.projection.gram_inverse, gram.det
        if inverse.ring is None and (self.r > 2 or isinstance(split_sign(writer.scalar(divisor))[1], Quotient)):
            divisor = inverse.least_denominator
        is_named = writer.denominator and isinstance(divisor, Ratio) and writer.denominator[1] == divisor
        written = writer.denominator[0] if writer.denominator and is_named else writer.scalar(divisor)
        numerators = inverse * divisor
        if not writer.is_short(numerators) or not (is_named or writer.is_short(divisor)):
            return None
        return (ONE, inverse) if isinstance(written, Quotient) else (written, numerators)

    def _over_divisor(self, numerators: Expr) -> Expr:
        assert self._inverse_parts
        divisor = self._inverse_parts[0]
        return numerators if divisor == ONE else (ONE / divisor) * numerators

    def _gram_inverse(self) -> Iterator[Expr]:
        if self.r == 1:
            yield from self._put(ONE / G, {G: self.projection.gram})
        elif self._inverse_parts:
            yield self._over_divisor(self.writer.matrix(self._inverse_parts[1]))

    def _lam(self) -> Iterator[Expr]:
        s, writer = self.projection, self.writer
        if self.r == 1:
            is_named = writer.denominator and writer.denominator[0] == G
            yield from () if is_named else self._put(D / G, {D: s.discrepancy, G: s.gram})
        elif self._inverse_parts and writer.is_short(s.discrepancy):
            numerators = self._inverse_parts[1]
            yield self._over_divisor(writer.matrix(numerators) * writer.matrix(s.discrepancy))
            if self.in_detail:
                yield self._over_divisor(self._inside(numerators, s.discrepancy))
            if s.lam.ring is None and writer.is_short(multiplied := numerators @ s.discrepancy):
                yield self._over_divisor(writer.matrix(multiplied))

    def _scaled_direction(self, formula: Expr, values: dict[Expr, Matrix]) -> Iterator[Expr]:
        """A formula with the numbers of Kλ put in. One multiplier is a number, and goes before its vector."""
        s = self.projection
        formula = substitute(formula, {K * LAM: LAM * K}) if self.r == 1 else formula
        if self.writer.is_short(s.lam):
            values = values | {LAM: s.lam}
        if s.lam.ring or self.writer.is_short(s.lam):
            yield from self._put(formula, values | {K: s.direction})

    def _correction(self) -> Iterator[Expr]:
        s = self.projection
        yield from self._scaled_direction(K * LAM, {})
        if self.in_detail and self.writer.is_short(s.direction, s.lam):
            yield self._inside(s.direction, s.lam)

    def _mu(self) -> Iterator[Expr]:
        s = self.projection
        if not self.in_detail or s.mu.ring:
            yield from self._scaled_direction(FORMULAS["mu"], {XBAR: s.xbar})
        if s.mu.ring is None:
            yield from self._put(FORMULAS["mu"], {XBAR: s.xbar, K * LAM: s.correction})

    def _distance(self) -> Iterator[Expr]:
        s = self.projection
        if self.r <= _SPELLED_OUT and self.writer.is_short(s.discrepancy, s.lam):
            yield self._inside(s.discrepancy.T, s.lam)
