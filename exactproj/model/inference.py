"""What needs the sample size: the likelihood-ratio test and the covariance of the estimate."""

from functools import cached_property

from flint import arb, ctx, fmpq, fmpz

from exactproj.algebra.decimals import Decimals
from exactproj.algebra.functions import approximate
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import Scalar, parameters
from exactproj.errors import ProblemError
from exactproj.model.problem import Problem

P_VALUE_FIGURES = 15


class Inference:
    """Each quantity is None when n is not given."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def statistic(self) -> Scalar | None:
        n = self._problem.n
        return None if n is None else self._problem.projection.distance[0, 0] * n

    @property
    def loglik_loss(self) -> Scalar | None:
        return None if self.statistic is None else self.statistic / 2

    def p_value(self, figures: int = P_VALUE_FIGURES) -> Decimals | None:
        """Also None while the statistic has parameters."""
        if self.statistic is None or parameters(self.statistic):
            return None
        return chi_square_tail(self.statistic, self._problem.r, figures)

    @property
    def unit_covariance(self) -> Matrix:
        if self._problem.sigma is None:
            raise ProblemError("the covariance of the estimate is Σ/n, so it needs Σ.", "sigma")
        return self._problem.projection.unit_covariance

    @cached_property
    def covariance(self) -> Matrix | None:
        unit, n = self.unit_covariance, self._problem.n
        return None if n is None else unit / n


def chi_square_tail(statistic: Scalar, df: int, figures: int) -> Decimals:
    """P(χ² > statistic), correctly rounded: the precision doubles until ball arithmetic leaves one candidate."""
    if not statistic:
        return Decimals(fmpz(1), 0)
    precision = 128
    while True:
        with ctx.workprec(precision):
            x = arb(approximate(statistic, precision // 3 + 5))
            if not isinstance(statistic, fmpq):
                x *= arb(1, arb(2) ** -precision)
            logarithm = (x / 2).gamma_upper(arb(df) / 2, regularized=1).log() / arb(10).log()
            order = logarithm.mid().floor().unique_fmpz() if logarithm.is_finite() else None
            if order is not None and logarithm.rad() < arb(10) ** -figures:
                exponent = order - figures + 1
                digits = (arb(10) ** (logarithm - exponent) + fmpq(1, 2)).floor().unique_fmpz()
                if digits is not None:
                    carry = digits == 10**figures
                    return Decimals(digits // 10 if carry else digits, int(exponent) + carry)
        precision *= 2
