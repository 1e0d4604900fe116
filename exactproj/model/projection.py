"""The projection of x̄ onto Aμ = b in the Σ⁻¹ inner product. Each step is computed when first asked for."""

from functools import cached_property

from exactproj.algebra.matrix import Matrix

STEPS = ("discrepancy", "direction", "gram", "gram_inverse", "lam", "correction", "mu", "distance")


class Projection:
    """A step passed by name stands in for its formula: that is how a slip is followed through to its end."""

    def __init__(self, sigma: Matrix, A: Matrix, b: Matrix, xbar: Matrix, n: int | None, **given: Matrix) -> None:
        self.sigma, self.A, self.b, self.xbar, self.n = sigma, A, b, xbar, n
        self._given = given
        self.__dict__.update(given)

    def replacing(self, **changes: Matrix) -> "Projection":
        """The same working with some data or steps replaced."""
        merged = {"sigma": self.sigma, "A": self.A, "b": self.b, "xbar": self.xbar, **self._given, **changes}
        if changes.keys() <= set(STEPS):
            untouched = STEPS[: min(map(STEPS.index, changes), default=len(STEPS))]
            result = Projection(n=self.n, **merged)
            result.__dict__.update({step: self.__dict__[step] for step in untouched if step in self.__dict__})
            return result
        return Projection(n=self.n, **merged)

    def __getitem__(self, step: str) -> Matrix:
        value: Matrix = getattr(self, step)
        return value

    @cached_property
    def discrepancy(self) -> Matrix:
        return self.A @ self.xbar - self.b

    @cached_property
    def direction(self) -> Matrix:
        return self.sigma @ self.A.T

    @cached_property
    def gram(self) -> Matrix:
        return self.A @ self.direction

    @cached_property
    def gram_inverse(self) -> Matrix:
        return self.gram.inverse()

    @cached_property
    def lam(self) -> Matrix:
        if "gram_inverse" in self._given:
            return self.gram_inverse @ self.discrepancy
        return self.gram.solve(self.discrepancy)

    @cached_property
    def correction(self) -> Matrix:
        return self.direction @ self.lam

    @cached_property
    def mu(self) -> Matrix:
        return self.xbar - self.correction

    @cached_property
    def distance(self) -> Matrix:
        return self.discrepancy.T @ self.lam

    @cached_property
    def unit_covariance(self) -> Matrix:
        """The covariance of μ̂_c when n = 1."""
        return self.sigma - self.direction @ (self.gram_inverse @ self.direction.T)

    @cached_property
    def euclidean(self) -> "Projection":
        """The projection that ignores Σ."""
        return Projection(Matrix.identity(self.xbar.shape[0]), self.A, self.b, self.xbar, self.n)

    def squared_length(self, vector: Matrix) -> Matrix:
        """vᵀΣ⁻¹v."""
        return vector.T @ self.sigma.solve(vector)
