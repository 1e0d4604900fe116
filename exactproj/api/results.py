"""Results as JSON. Exact values are strings in Python syntax."""

from typing import Any

from flint import fmpz

from exactproj.algebra.decimals import Decimals
from exactproj.algebra.factored import python_text
from exactproj.algebra.functions import rational_root
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import Scalar
from exactproj.model.inference import Inference
from exactproj.model.problem import Problem


def solution_data(problem: Problem, inference: Inference, answer_only: bool, covariance: bool) -> dict[str, Any]:
    s = problem.projection
    data: dict[str, Any] = {"names": problem.statement.component_names}
    if not answer_only:
        data |= {"xbar": _vector(s.xbar), "n": problem.n, "A": _rows(s.A), "b": _vector(s.b)}
    data |= {"mu": _vector(s.mu), "lambda": _vector(s.lam)}
    if not answer_only:
        data |= {"discrepancy": _vector(s.discrepancy), "direction": _rows(s.direction), "gram": _rows(s.gram)}
        data["correction"] = _vector(s.correction)
    data["distance"] = python_text(s.distance[0, 0])
    if not answer_only:
        p_value = inference.p_value()
        data |= {
            "df": problem.r,
            "loglik_loss": _scalar(inference.loglik_loss),
            "statistic": _scalar(inference.statistic),
        }
        data["p_value"] = p_value and decimal_text(p_value)
    data |= {"conditions": list(map(str, problem.conditions)), "dropped": [row + 1 for row in problem.dropped]}
    if covariance:
        matrix = inference.covariance
        data["covariance"] = matrix and _rows(matrix)
        data["standard_errors"] = matrix and list(map(_root, matrix.diagonal))
    return data


def dumps(data: dict[str, Any]) -> str:
    """One key to a line, which keeps a matrix readable."""
    import json

    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items()) + "\n}\n"


def decimal_text(value: Decimals) -> str:
    return value.positional() if value.magnitude >= -4 else f"{value.mantissa().positional()}e{fmpz(value.magnitude)}"


def _scalar(value: Scalar | None) -> str | None:
    return None if value is None else python_text(value)


def _root(value: Scalar) -> str:
    root = rational_root(value)
    return f"sqrt({python_text(value)})" if root is None else str(root)


def _vector(matrix: Matrix) -> list[str]:
    return list(map(python_text, matrix.entries))


def _rows(matrix: Matrix) -> list[list[str]]:
    return [list(map(python_text, row)) for row in matrix.rows]
