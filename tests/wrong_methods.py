"""Each wrong method of the catalogue, carried out in SymPy the way a learner would."""

import sympy
from sympy import Matrix


def wrong_estimates(sigma, A, b, xbar, n):
    (r, p), variances = A.shape, sympy.diag(*sigma.diagonal())
    d, K, G = A * xbar - b, sigma * A.T, A * sigma * A.T

    def project(S=sigma, rows=A, right=b, start=xbar):
        return start - S * rows.T * (rows * S * rows.T).inv() * (rows * start - right)

    def with_inverse(inverse):
        return xbar - K * inverse * d

    def gram(term):
        return Matrix(r, r, lambda k, m: sum(term(k, m, i, j) for i in range(p) for j in range(p)))

    def sequential():
        mu = xbar
        for k in range(r):
            mu = project(rows=A[k, :], right=b[k, :], start=mu)
        return mu

    correction = xbar - project()
    methods = {
        "euclidean": lambda: project(sympy.eye(p)),
        "inverse-sigma": lambda: project(sigma.inv()),
        "diagonal-sigma": lambda: project(variances),
        "gram-diagonal-sigma": lambda: with_inverse((A * variances * A.T).inv()),
        "gram-covariance-once": lambda: with_inverse(
            gram(lambda k, m, i, j: A[k, i] * A[m, j] * sigma[i, j] / (1 + (i != j))).inv()
        ),
        "gram-unsquared": lambda: with_inverse(
            gram(lambda k, m, i, j: A[k, i] * (1 if (k, i) == (m, j) else A[m, j]) * sigma[i, j]).inv()
        ),
        "gram-without-sigma": lambda: with_inverse((A * A.T).inv()),
        "direction-without-sigma": lambda: xbar - A.T * G.inv() * d,
        "correction-added": lambda: xbar + correction,
        "b-forgotten": lambda: project(right=0 * b),
        "b-sign": lambda: project(right=-b),
        "gram-not-inverted": lambda: with_inverse(G),
        "gram-omitted": lambda: xbar - K * d,
        "half-correction": lambda: xbar - correction / 2,
        "n-in-gram-only": lambda: with_inverse((G / n).inv()),
        "correction-reported": lambda: correction,
        "unrestricted": lambda: xbar,
    }
    deviations = variances.applyfunc(sympy.sqrt)
    if all(entry.is_rational_function() and not entry.has(sympy.Pow) for entry in deviations):
        methods["sd-for-variance"] = lambda: project(sigma - variances + deviations)
    if r > 1:
        methods["determinant-omitted"] = lambda: with_inverse(G.adjugate())
        methods["entrywise-inverse"] = lambda: with_inverse(G.applyfunc(lambda entry: 1 / entry))
        methods["separate-restrictions"] = lambda: sum(
            (project(rows=A[k, :], right=b[k, :]) - xbar for k in range(r)), xbar
        )
        methods["sequential-restrictions"] = sequential
    if r == 2:
        g, h, _, k = G
        methods["adjugate-diagonal"] = lambda: with_inverse(Matrix([[g, -h], [-h, k]]) / G.det())
        methods["adjugate-signs"] = lambda: with_inverse(Matrix([[k, h], [h, g]]) / G.det())
        methods["determinant-sign"] = lambda: with_inverse(G.adjugate() / (g * k + h * h))
    estimates = {}
    for name, method in methods.items():
        try:
            estimates[name] = method().applyfunc(sympy.cancel)
        except sympy.matrices.exceptions.NonInvertibleMatrixError:
            continue
    return {name: mu for name, mu in estimates.items() if not mu.has(sympy.zoo, sympy.nan)}
