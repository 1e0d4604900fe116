"""One problem's values as expressions, and the policy for those too big to print.

In the working, a matrix of more than SHOWN rows or columns is cut to its corners with dots, and long numbers are
rounded after ≈. Given data are never rounded, and the answer is printed in full.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from flint import fmpq

from exactproj.algebra.decimals import magnitude, terminating, to_figures
from exactproj.algebra.functions import approximate
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.ring import Generator
from exactproj.algebra.scalar import Ratio, Scalar, parameters, parts, ratio, size, whole
from exactproj.explain.symbols import DELTA, MU, ONE, G, making_way
from exactproj.model.problem import Problem
from exactproj.model.statement import default_names
from exactproj.notation.blocks import Block, Content, say
from exactproj.notation.expressions import Dots, Expr, Grid, Name, Number, Quotient, product, signed_sum, split_sign
from exactproj.notation.values import Speller, decimal, spell

SHOWN = 12
_CORNER = 3
_SUBSCRIPT = 20  # characters
_LONG_DENOMINATOR = 999
_SHORT_BITS = 60  # about 18 digits above and below the line
_SHORT_TERMS = 8
_UNNAMED_TERMS = 3  # a longer denominator gets a letter
_PRINTED_TERMS = 400  # in one value; a longer one is left to JSON
_EXACT_PLACES = 6
_WIDEST = 64  # characters in a row of fractions
_NOTES = {
    "dots": "Dots stand for entries that are left out.",
    "rounded": "Long values in the working are shown rounded.",
    "formula": "Long formulas are left out of the working.",
}

Links = list[tuple[str, Expr]]


class Writer:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        statement = problem.statement
        has_own_names = statement.component_names != list(default_names(problem.p))
        own = statement.component_names if has_own_names else []
        self.spelled = spell([*own, *statement.parameters, *statement.values])
        self._has_words = any(len(self.spelled[name].base) > 1 or self.spelled[name].accent for name in own)
        self._has_short_words = all(len(name) <= _SUBSCRIPT and name not in ("c", "E") for name in own)
        if self._has_words:
            self.spelled |= {name: Name(name, is_users=True) for name in own}
        self.components = [self.spelled[name] for name in own] or [MU.sub(i) for i in range(problem.p)]
        self.speller = Speller(self.spelled, statement.in_decimals, _data_symbols(problem))
        self._notes: set[str] = set()

    def content(self, title: str, blocks: Iterable[Block]) -> Content:
        blocks = list(blocks)
        if notes := " ".join(note for kind, note in _NOTES.items() if kind in self._notes):
            blocks.append(say(notes + " The calculation itself is exact, and the JSON output has its values in full."))
        return making_way(Content(title, tuple(blocks)), set(self.spelled.values()))

    def estimate(self, index: int) -> Name:
        """The name of one component of the estimate. A word takes no hat, so it goes below one if it is short."""
        name = self.components[index]
        if not self._has_words:
            return Name(name.base, name.subscript, "hat", name.is_users)
        return Name(MU.base, name.base, "hat") if self._has_short_words else name

    # Scalars

    @cached_property
    def denominator(self) -> tuple[Name, Ratio] | None:
        """A long denominator that the results share, with the letter that stands for it."""
        projection = self.problem.projection
        if projection.gram.ring is None or not self.problem.r:
            return None
        det = projection.gram.det
        if not isinstance(det, Ratio) or not parameters(det) or len(det.num) <= _UNNAMED_TERMS:
            return None
        shared = det if det.den.is_constant() else whole(det.num, det.ring)
        if any(_cleared(entry, shared) is not None for entry in projection.lam.entries):
            return (G if self.problem.r == 1 and shared is det else DELTA), shared
        longest = max(projection.lam.entries, key=lambda entry: len(entry.den) if isinstance(entry, Ratio) else 0)
        if isinstance(longest, Ratio) and len(longest.den) > _UNNAMED_TERMS:
            return DELTA, whole(longest.den, longest.ring)
        return None

    def scalar(self, value: Scalar, under: tuple[Expr, ...] = ()) -> Expr:
        if self.denominator and (numerator := _cleared(value, self.denominator[1])) is not None:
            return self.speller.scalar(numerator, (*under, self.denominator[0]))
        return self.speller.scalar(value, under)

    def is_short(self, *values: Scalar | Matrix) -> bool:
        """Whether these can be put into a formula and still be read."""
        for value in values:
            if isinstance(value, Matrix):
                if max(value.shape) > SHOWN or not self.is_short(*value.entries):
                    return False
            elif value.height_bits() > _SHORT_BITS if isinstance(value, fmpq) else self._terms(value) > _SHORT_TERMS:
                return False
        return True

    def is_printable(self, value: Scalar) -> bool:
        return self._terms(value) <= _PRINTED_TERMS

    def _terms(self, value: Scalar) -> int:
        is_named = self.denominator and _cleared(value, self.denominator[1]) is not None
        return len(value.num) if isinstance(value, Ratio) and is_named else size(value)

    def rounded(self, constant: Scalar) -> tuple[bool, Expr]:
        """A short decimal, and whether it is exact."""
        value = approximate(constant, 40)
        expansion = terminating(value, _EXACT_PLACES) if isinstance(constant, fmpq) else None
        if expansion and value.height_bits() <= _SHORT_BITS:
            return True, decimal(expansion) if abs(value) < 10**12 else self.scalar(value)
        figures = 6 if self.problem.statement.in_decimals else 5
        digits = to_figures(value, max(figures, magnitude(value) + 3) if 0 < abs(value) < 10**9 else figures)
        return isinstance(constant, fmpq) and digits.value == value, decimal(digits)

    def combination(self, terms: Iterable[tuple[Scalar, Expr | None]]) -> Expr:
        """Σ weight · term as a person writes it, with no zero terms and no factors of 1. None is a bare constant."""
        written = []
        for weight, term in terms:
            if weight:
                sign, factor = split_sign(self.scalar(weight))
                written.append((sign, factor if term is None else term if weight == sign else product([factor, term])))
        return signed_sum(written)

    # Matrices

    def matrix(self, matrix: Matrix) -> Expr:
        """Exact, with a 1 × 1 matrix as its entry, and a long denominator that most entries have set in front."""
        if matrix.ring is None and 1 < min(matrix.shape) <= max(matrix.shape) <= SHOWN:
            common = matrix.least_denominator
            shares = [entry.q == common for entry in matrix.entries if isinstance(entry, fmpq) and entry]
            if common > _LONG_DENOMINATOR and 2 * sum(shares) > len(shares) and not terminating(1 / common, 12):
                return (ONE / Number(str(common))) * self.grid(matrix * common, self.scalar)
        return self.grid(matrix, self.scalar)

    def grid(self, matrix: Matrix, write: Callable[[Scalar], Expr]) -> Expr:
        if matrix.shape == (1, 1):
            return write(matrix[0, 0])
        rows, columns = map(self._places, matrix.shape)
        return Grid(
            tuple(
                tuple(
                    write(matrix[i, j])
                    if i is not None and j is not None
                    else Dots("⋱" if i == j else "⋮" if i is None else "⋯")
                    for j in columns
                )
                for i in rows
            )
        )

    def _places(self, count: int) -> Sequence[int | None]:
        if count <= SHOWN:
            return range(count)
        self._notes.add("dots")
        return [*range(_CORNER), None, count - 1]

    def result(self, value: Matrix | Scalar, with_decimals: bool = False) -> Links:
        """How a line of working ends. Empty if the value is a formula too long to print."""
        matrix = value if isinstance(value, Matrix) else Matrix.column([value])
        rows, columns = map(self._places, matrix.shape)
        shown = [matrix[i, j] for i in rows for j in columns if i is not None and j is not None]
        if any(map(parameters, shown)):
            if sum(map(self._terms, shown)) <= _PRINTED_TERMS // 2:
                return [("=", self.matrix(matrix))]
            self._notes.add("formula")
            return []
        is_wide = len(columns) > 1 and sum(map(len, map(str, shown))) > _WIDEST * len(rows) and matrix.den != 1
        if is_wide or not self.is_short(*shown):
            self._notes.add("rounded")
            return self.decimals(matrix)
        return [("=", self.matrix(matrix)), *(self.decimals(matrix) if with_decimals else [])]

    def decimals(self, matrix: Matrix) -> Links:
        exact: list[bool] = []

        def write(entry: Scalar) -> Expr:
            is_exact, digits = self.rounded(entry)
            exact.append(is_exact)
            return digits

        written = self.grid(matrix, write)
        return [("=" if all(exact) else "≈", written)]

    def in_full(self, value: Scalar) -> Links:
        """How a line of the answer ends: exact however long, and with a decimal beside a constant."""
        exact = self.scalar(value)
        is_plain = isinstance(value, fmpq) and not isinstance(split_sign(exact)[1], Quotient) and self.is_short(value)
        return [("=", exact), *([] if is_plain or parameters(value) else self.decimals(Matrix.column([value])))]


def _data_symbols(problem: Problem) -> set[Generator]:
    """Those that occur only in x̄ and b. The estimate is a weighted sum of them."""
    data, design = (
        {generator for matrix in pair if matrix and matrix.ring for generator in matrix.ring.generators}
        for pair in ((problem.xbar, problem.b), (problem.sigma, problem.A))
    )
    return {generator for generator in data - design if generator.atom is None}


def _cleared(value: Scalar, shared: Ratio) -> Scalar | None:
    """value · shared, if `shared` is a factor of the value's denominator. Quicker than multiplying out."""
    if not isinstance(value, Ratio) or len(value.den) < 2:
        return None
    ring = shared.ring | value.ring
    (top, bottom), (factor, below) = parts(value, ring), parts(shared, ring)
    content, primitive = factor.primitive()
    rest, remainder = divmod(bottom, primitive)
    if remainder:
        return None
    return ratio(top * content, rest * below, ring)
