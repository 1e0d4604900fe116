"""The one exact matrix type: integers or polynomials over a common denominator."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from typing import Any, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from exactproj import limits
from exactproj.algebra.functions import simplified
from exactproj.algebra.polymatrix import PolyMatrix
from exactproj.algebra.ring import Poly, Ring, TooLarge
from exactproj.algebra.scalar import ONE, ZERO, Ratio, Scalar, common_ring, parts, ratio, vanishes
from exactproj.algebra.sparse import SparseMatrix, is_sparse

_PRIME = 2**31 - 1


class Singular(ArithmeticError):
    """The matrix has no inverse."""


class Matrix:
    """Immutable. `num` and `den` are an `fmpz_mat` or `SparseMatrix` and an `fmpz`, or are polynomial."""

    # The lists that it was built from. They reach NumPy faster than FLINT's entries, but are fit only for guesses.
    integer_rows: Any = None

    def __init__(self, num: Any, den: Any) -> None:
        self.num, self.den = num, den
        self.shape: tuple[int, int] = num.nrows(), num.ncols()
        self.ring: Ring | None = num.ring if isinstance(num, PolyMatrix) else None

    @classmethod
    def of(cls, rows: Sequence[Sequence[Scalar | int]], width: int = 0) -> "Matrix":
        """`width` is needed only when there are no rows."""
        if not rows or not rows[0]:
            return cls(fmpz_mat(len(rows), width), fmpz(1))
        kinds = set(map(type, chain.from_iterable(rows)))
        if kinds == {int}:
            return cls.of_integers(rows)
        if Ratio not in kinds:
            if _looks_sparse(rows):
                nonzero = {(i, j): ONE * e for i, row in enumerate(rows) for j, e in enumerate(row) if e}
                return cls.sparse(len(rows), len(rows[0]), nonzero)
            return cls(*fmpq_mat(cast(Any, rows)).numer_denom())
        ring = common_ring(entry for row in rows for entry in row if isinstance(entry, Ratio))
        zero = parts(0, ring)
        pairs = [[parts(entry, ring) if isinstance(entry, Ratio) or entry else zero for entry in row] for row in rows]
        den = reduce(lambda a, b: _lcm(a, b, ring), (b for row in pairs for _, b in row if not b.is_one()), zero[1])
        if len(den) * sum(len(a) for row in pairs for a, _ in row) > 4 * limits.TERMS:
            raise TooLarge(ring.generators)
        numerators = [[a * (den / b) if a and b != den else a for a, b in row] for row in pairs]
        return cls(PolyMatrix(numerators, len(rows[0]), ring), den)

    @classmethod
    def of_integers(cls, rows: Any) -> "Matrix":
        if _looks_sparse(rows):
            return cls(SparseMatrix.of(rows, len(rows[0])), fmpz(1))
        matrix = cls(fmpz_mat(rows), fmpz(1))
        matrix.integer_rows = rows
        return matrix

    @classmethod
    def column(cls, entries: Iterable[Scalar | int]) -> "Matrix":
        return cls.of([[entry] for entry in entries], 1)

    @classmethod
    def sparse(cls, height: int, width: int, entries: Mapping[tuple[int, int], Scalar]) -> "Matrix":
        values = cls.column(entries.values())
        if values.ring:
            rows = [[values.ring.lift(0)] * width for _ in range(height)]
            for (i, j), value in zip(entries, values.num.entries()):
                rows[i][j] = value
            return cls(PolyMatrix(rows, width, values.ring), values.den)
        num = SparseMatrix([{} for _ in range(height)], width)
        for (i, j), value in zip(entries, values.num.entries()):
            if value:
                num.rows[i][j] = value
        return cls(num if is_sparse(height, width, len(entries)) else num.dense, values.den)

    @classmethod
    def diag(cls, entries: Sequence[Scalar]) -> "Matrix":
        return cls.sparse(len(entries), len(entries), {(i, i): entry for i, entry in enumerate(entries)})

    @classmethod
    def identity(cls, order: int) -> "Matrix":
        return cls.diag([ONE] * order)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix.of, (self.rows, self.shape[1])

    def __repr__(self) -> str:
        return f"Matrix.of({self.rows})"

    # Entries

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        if "entries" in self.__dict__:
            return self.entries[place[0] * self.shape[1] + place[1]]
        return self._scalar(self.num[place])

    def _scalar(self, numerator: Any) -> Scalar:
        if not numerator:
            return ZERO
        return simplified(ratio(numerator, self.den, self.ring)) if self.ring else fmpq(numerator, self.den)

    @cached_property
    def entries(self) -> list[Scalar]:
        """Row by row, each in lowest terms."""
        return list(map(self._scalar, self.num.entries()))

    @property
    def rows(self) -> list[list[Scalar]]:
        height, width = self.shape
        return [self.entries[i * width : (i + 1) * width] for i in range(height)]

    @property
    def diagonal(self) -> list[Scalar]:
        return [self[i, i] for i in range(self.shape[0])]

    @property
    def least_denominator(self) -> fmpq:
        """That of the rational entries."""
        return fmpq(reduce(fmpz.lcm, (entry.q for entry in self.entries if isinstance(entry, fmpq)), fmpz(1)))

    def take(self, rows: Sequence[int], columns: Sequence[int] | None = None) -> "Matrix":
        columns = range(self.shape[1]) if columns is None else columns
        if isinstance(self.num, SparseMatrix) and columns == range(self.shape[1]):
            return Matrix(SparseMatrix([self.num.rows[i] for i in rows], self.shape[1]), self.den)
        picked = [[self.num[i, j] for j in columns] for i in rows]
        if self.ring:
            return Matrix(PolyMatrix(picked, len(columns), self.ring), self.den)
        return Matrix(fmpz_mat(len(rows), len(columns), list(chain.from_iterable(picked))), self.den)

    def map(self, change: Callable[[Scalar], Scalar]) -> "Matrix":
        return Matrix.of([list(map(change, row)) for row in self.rows], self.shape[1])

    # Arithmetic

    @property
    def dense(self) -> "Matrix":
        return Matrix(self.num.dense, self.den) if isinstance(self.num, SparseMatrix) else self

    @cached_property
    def T(self) -> "Matrix":
        return Matrix(self.num.transpose(), self.den)

    def __matmul__(self, other: "Matrix") -> "Matrix":
        a, b = self._beside(other)
        return Matrix(a.num * b.num, a.den * b.den)

    def __add__(self, other: "Matrix") -> "Matrix":
        a, b = self._beside(other)
        if a.den == b.den:
            return Matrix(a.num + b.num, a.den)
        den = _lcm(a.den, b.den, a.ring)
        return Matrix(a.num * (den / a.den) + b.num * (den / b.den), den)

    def __neg__(self) -> "Matrix":
        return Matrix(-self.num, self.den)

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __mul__(self, factor: Scalar | int) -> "Matrix":
        if self.ring is None and not isinstance(factor, Ratio):
            return Matrix(self.num * factor.numerator, self.den * factor.denominator)
        a, b = self._beside(Matrix.column([factor]))
        return Matrix(a.num * b.num[0, 0], a.den * b.den)

    def __truediv__(self, divisor: Scalar | int) -> "Matrix":
        return self * (ONE / divisor)

    def _beside(self, other: "Matrix") -> tuple["Matrix", "Matrix"]:
        """Both matrices in one ring and one kind of storage."""
        if self.ring is other.ring:
            if type(self.num) is type(other.num):
                return self, other
            if any(isinstance(m.num, fmpz_mat) and min(m.shape) > 1 for m in (self, other)):
                return self.dense, other.dense
            a, b = (
                Matrix(SparseMatrix.of(m.num.tolist(), m.shape[1]), m.den) if isinstance(m.num, fmpz_mat) else m
                for m in (self, other)
            )
            return a, b
        ring = reduce(Ring.__or__, filter(None, (self.ring, other.ring)))
        a, b = (Matrix(PolyMatrix.lift(m.num, ring), ring.lift(m.den, m.ring)) for m in (self, other))
        return a, b

    # Properties

    def is_zero(self) -> bool:
        if self.ring:
            return all(vanishes(entry, self.ring) for entry in self.num.entries())
        return bool(self.num.is_zero())

    def is_diagonal(self) -> bool:
        return bool(self.num.is_diagonal())

    def equals(self, other: "Matrix") -> bool:
        if isinstance(self.num, fmpz_mat) and isinstance(other.num, fmpz_mat) and self.den == other.den:
            return bool(self.num == other.num)
        return self.shape == other.shape and (self - other).is_zero()

    # Elimination

    def solve(self, right: "Matrix") -> "Matrix":
        """X with self @ X = right, or Singular."""
        # Symbols that occur only on the right would swell every step of the elimination, so they come in afterwards.
        extra = len(right.ring.members - (self.ring.members if self.ring else set())) if right.ring else 0
        if self.is_diagonal() or self._cofactors or extra > (1 if self.ring else 0):
            return self.inverse() @ right
        if self.ring is None:
            a, b = self._beside(right) if isinstance(self.num, SparseMatrix) else (self, right)
            if isinstance(a.num, SparseMatrix) and (entries := a.num.solve(b.num)) is not None:
                return Matrix.sparse(*right.shape, entries) * fmpq(self.den, right.den)
            try:
                num, den = self.dense.num.solve(right.dense.num).numer_denom()
            except ZeroDivisionError:
                raise Singular from None
            return Matrix(num * self.den, den * right.den)
        a, b = self._beside(right)
        order, ring = self.shape[0], a.num.ring
        reduced, den, _ = PolyMatrix([x + y for x, y in zip(a.num.rows, b.num.rows)], order + b.shape[1], ring).rref()
        if not reduced[order - 1, order - 1]:
            raise Singular
        solution = _scaled(PolyMatrix([row[order:] for row in reduced.rows], b.shape[1], ring), a.den, den)
        return Matrix(solution.num, solution.den * b.den)

    @cached_property
    def _cofactors(self) -> tuple[PolyMatrix, Poly] | None:
        """The adjugate and determinant of the numerators, where that is the quicker way to invert."""
        return self.num.adjugate() if self.ring and self.num.suits_cofactors else None

    def inverse(self) -> "Matrix":
        if self.is_diagonal():
            if not all(self.diagonal):
                raise Singular
            return Matrix.diag([1 / entry for entry in self.diagonal])
        if self._cofactors is None:
            return self.solve(Matrix.identity(self.shape[0]))
        adjugate, determinant = self._cofactors
        if vanishes(determinant, adjugate.ring):
            raise Singular
        return _scaled(adjugate, self.den, determinant)

    @cached_property
    def det(self) -> Scalar:
        order = self.shape[0]
        if self.ring is None:
            return fmpq(self.dense.num.det(), self.den**order)
        _, den, rank = (*self._cofactors, order) if self._cofactors else self.num.rref()
        return simplified(ratio(den, self.den**order, self.ring)) if rank == order else ZERO

    def dependencies(self) -> dict[int, dict[int, Scalar]]:
        """Each row that is a combination of earlier rows, with the non-zero weights of that combination."""
        height = self.shape[0]
        if isinstance(self.num, SparseMatrix):
            return self.dense.dependencies() if (sparse := self.num.dependencies()) is None else sparse
        # Full rank modulo a prime proves full rank, and is far cheaper than elimination.
        if not height or (self.ring is None and nmod_mat(self.num, _PRIME).rank() == height):
            return {}
        num, den, rank = self.T.num.rref()
        reduced = Matrix(num, den)
        kept: list[int] = []
        found = {}
        for row in range(height):
            if len(kept) < rank and num[len(kept), row]:
                kept.append(row)
            else:
                found[row] = {earlier: weight for k, earlier in enumerate(kept) if (weight := reduced[k, row])}
        return found


def _scaled(numerators: PolyMatrix, top: Poly, bottom: Poly) -> Matrix:
    common = top.gcd(bottom)
    return Matrix(numerators * (top / common), bottom / common)


def _looks_sparse(rows: Sequence[Sequence[Any]]) -> bool:
    height, width = len(rows), len(rows[0])
    sample = rows[:: height // 8 + 1]
    return width > 1 and all(is_sparse(height, width, height * sum(map(bool, row))) for row in sample)


def _lcm(a: Any, b: Any, ring: Ring | None) -> Any:
    if ring and isinstance(a, Poly) and ring.cost(len(a), len(b)) > limits.TERMS and a != b:
        raise TooLarge(ring.generators)
    return a * (b / a.gcd(b))
