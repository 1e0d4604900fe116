"""Quick proofs about a large symmetric integer matrix M with a positive diagonal. Floats guess; integers decide.

If M − LLᵀ is strictly diagonally dominant for some L, then M is positive definite, and a rounded Cholesky factor is
such an L. When M is too ill-conditioned for that, a guessed change of basis W brings WMWᵀ nearer the identity, to be
tested in its place. A poor guess costs another round and never a wrong answer.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy
from flint import fmpz_mat

_FACTOR_BITS = (30, 38, 46)  # the fewest that will do, as small integers multiply fastest
_BASIS_BITS = 30
_SMALLEST = 1e-12  # smaller eigenvalues of the scaled matrix are lost in rounding

Rows = Sequence[Sequence[Any]]  # the entries of M, from which the guess is made


def is_certified(matrix: fmpz_mat, rows: Rows) -> bool:
    order = matrix.nrows()
    shift = max(_half_bits(matrix))
    scaled = _scaled(rows, [shift] * order)
    for bits in _FACTOR_BITS:
        # The margin left on the diagonal outweighs the rounding of the factor.
        with suppress(numpy.linalg.LinAlgError):
            guess = numpy.linalg.cholesky(scaled - numpy.eye(order) * 8 * order / 2**bits)
            break
    else:
        return False
    factor = fmpz_mat(_rounded(guess, bits).tolist())
    square, spare = factor * factor.transpose(), bits - shift
    rest = matrix * 4**spare - square if spare >= 0 else matrix - square * 4**-spare
    below = [rest[i, j] for i in range(order) for j in range(i)]
    return bool(min(rest[i, i] for i in range(order)) > (order - 1) * max(max(below), -min(below)))


def better_basis(matrix: fmpz_mat, rows: Rows) -> fmpz_mat:
    """W, for which WMWᵀ is near a multiple of a diagonal matrix of ±1."""
    shifts = _half_bits(matrix)  # each component is first brought to the same scale
    values, vectors = numpy.linalg.eigh(_scaled(rows, shifts))
    guess = vectors.T / numpy.sqrt(numpy.maximum(numpy.abs(values), _SMALLEST))[:, None]
    lifts = numpy.array([max(shifts) - shift for shift in shifts], dtype=object)
    return fmpz_mat((_rounded(guess, _BASIS_BITS).astype(object) << lifts).tolist())


def _half_bits(matrix: fmpz_mat) -> list[int]:
    return [(matrix[i, i].bit_length() + 1) // 2 for i in range(matrix.nrows())]


def _scaled(rows: Rows, shifts: list[int]) -> Any:
    """Entry (i, j) over 2^(shift i + shift j). Only an indefinite matrix has entries above 1, and they are capped."""
    try:
        scales = numpy.ldexp(1.0, -numpy.array(shifts))
        return numpy.clip(numpy.array(rows, dtype=float) * scales * scales[:, None], -4, 4)
    except OverflowError:
        return numpy.array(
            [
                [int(e) / 2 ** max(a + b, e.bit_length() - 2) for e, b in zip(row, shifts)]
                for row, a in zip(rows, shifts)
            ]
        )


def _rounded(guess: Any, bits: int) -> Any:
    return numpy.rint(numpy.ldexp(guess, bits)).astype(numpy.int64)
