"""A quick proof that a large integer matrix is, or is not, positive definite.

Floats only guess a change of basis W that makes WMWᵀ nearly the identity. The product is then formed and inspected
in exact integers: if it is strictly diagonally dominant, M is positive definite, and a diagonal entry that is not
positive gives a vector that shows the opposite. A poor guess costs another round and never a wrong answer.
"""

from collections.abc import Iterator
from typing import Any

import numpy
from flint import fmpz_mat

_FLOAT_BITS = 900
_FINE_BITS = 50


def congruent_forms(matrix: fmpz_mat) -> Iterator[tuple[list[int], list[fmpz_mat]]]:
    """Ever more nearly diagonal forms WMWᵀ: the entries row by row, and the factors of W in the order applied."""
    bases: list[fmpz_mat] = []
    while True:
        entries = list(map(int, matrix.entries()))
        yield entries, bases
        bases = [*bases, _whitener(entries, matrix.nrows())]
        matrix = bases[-1] * matrix * bases[-1].transpose()


def _whitener(entries: list[int], order: int) -> fmpz_mat:
    # Powers of two bring the diagonal near 1, whatever the units of each component.
    shifts = [entry.bit_length() // 2 for entry in entries[:: order + 1]]
    if max(shifts) < _FLOAT_BITS // 2 and max(max(entries), -min(entries)).bit_length() < _FLOAT_BITS:
        scales = numpy.ldexp(1.0, -numpy.array(shifts))
        unit = numpy.array(entries, dtype=float).reshape(order, order) * scales * scales[:, None]
    else:
        rows = (entries[i * order : (i + 1) * order] for i in range(order))
        unit = numpy.array([[_scaled(e, a + b) for e, b in zip(row, shifts)] for row, a in zip(rows, shifts)])
    guess = _inverse_root(unit)
    # Enough bits that rounding disturbs each row by well under 1/order, and no more: small integers multiply fastest.
    largest = int(numpy.log2(numpy.abs(guess).max())) + 1
    bits = min(_FINE_BITS - largest, 2 * order.bit_length() + 2)
    rounded: Any = numpy.rint(numpy.ldexp(guess, bits)).astype(numpy.int64)
    lifts = numpy.array([max(shifts) - shift for shift in shifts])
    if lifts.max() + largest + bits > 60:
        rounded, lifts = rounded.astype(object), lifts.astype(object)
    return fmpz_mat((rounded << lifts).tolist())


def _scaled(entry: int, shift: int) -> float:
    return entry / (1 << max(shift, entry.bit_length() - 4))


def _inverse_root(unit: Any) -> Any:
    try:
        guess = numpy.linalg.inv(numpy.linalg.cholesky(unit))
        if numpy.abs(guess).max() < 1e6:
            return guess
    except numpy.linalg.LinAlgError:
        pass
    values, vectors = numpy.linalg.eigh(unit)
    return vectors.T / numpy.sqrt(numpy.maximum(numpy.abs(values), 1e-12))[:, None]
