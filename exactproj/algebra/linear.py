"""One side of a restriction as the user wrote it."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from exactproj.algebra.scalar import ZERO, Scalar, total


class Linear(NamedTuple):
    """Σ weights[i]·μᵢ + constant, with the terms in the order written."""

    weights: Mapping[int, Scalar]
    constant: Scalar = ZERO

    @classmethod
    def total(cls, forms: Iterable["Linear"]) -> "Linear":
        weights: dict[int, Scalar] = {}
        constants = []
        for form in forms:
            for i, weight in form.weights.items():
                weights[i] = weights[i] + weight if i in weights else weight
            constants.append(form.constant)
        return cls(weights, total(constants))

    def map(self, change: Callable[[Scalar], Scalar]) -> "Linear":
        return Linear({i: change(weight) for i, weight in self.weights.items()}, change(self.constant))

    def negated(self) -> "Linear":
        return self.map(lambda value: -value)
