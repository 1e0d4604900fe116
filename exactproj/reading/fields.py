"""The fields of a problem, the same whether they come from Python, a file or the command line."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from flint import fmpq

from exactproj import limits
from exactproj.algebra.matrix import Matrix
from exactproj.algebra.scalar import ONE, Ratio, generators, size
from exactproj.algebra.signs import ANY, POSITIVE
from exactproj.errors import ProblemError, blame, counted, listed, nearest, shortened
from exactproj.letters import plain
from exactproj.model.statement import Samples, Spread, Statement
from exactproj.reading.entries import read_entry
from exactproj.reading.equations import Equation, as_matrices, read_equations
from exactproj.reading.labels import agreed_names
from exactproj.reading.matrices import comma_hint, read_matrix, read_vector, shape
from exactproj.reading.scope import Scope
from exactproj.reading.symbols import declare_symbols, read_names

FIELDS = (
    *("title", "names", "symbols", "sigma", "sd", "corr", "precision"),
    *("xbar", "n", "samples", "columns", "A", "b", "constraints"),
)
# Different ways to say the same thing. A problem uses at most one way from each group.
_ALTERNATIVES = (
    ({"sigma"}, {"sd", "corr"}, {"precision"}),
    ({"xbar"}, {"samples", "columns"}),
    ({"A", "b"}, {"constraints"}),
)
_ALSO_CALLED = {"cov": "sigma", "covariance": "sigma", "mean": "xbar", "weights": "precision", "data": "samples"}
_ALSO_CALLED |= {"restrictions": "constraints", "equations": "constraints", "std": "sd", "rho": "corr"}


def overridden(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Fields with changes made. A change also displaces the other ways of saying the same thing."""
    changes = {key: value for key, value in changes.items() if value is not None}
    displaced = {"n"} if "samples" in changes else set()
    for ways in _ALTERNATIVES:
        if any(way & changes.keys() for way in ways):
            displaced.update(*(way for way in ways if not way & changes.keys()))
    return {key: value for key, value in fields.items() if key not in displaced} | changes


def read_statement(fields: Mapping[str, Any], files: Iterable[Path] = ()) -> Statement:
    _check_keys(fields)
    given = {key: value for key, value in fields.items() if value is not None}
    _check_combination(given)
    scope = Scope()
    with blame("symbols"):
        declare_symbols(given.get("symbols", []), scope)
    spread = _spread(given, scope)
    with blame("names"):
        names = read_names(given["names"]) if "names" in given else ()
    with blame("n"):
        n = _sample_size(given["n"]) if "n" in given else None
    samples: Samples | None = None
    if "samples" in given:
        from exactproj.reading.samples import read_samples

        width = spread.matrix.shape[0] if spread else len(names) or None
        samples = read_samples(given["samples"], given.get("columns"), width, scope)
        if n not in (None, samples.n):
            raise ProblemError(f"it is {n}, but samples has {counted(samples.n, 'observation')}. Leave n out.", "n")
        xbar, n = samples.totals / samples.n, samples.n
        files = (*files, Path(given["samples"])) if samples.source else files
    else:
        with blame("xbar"):
            xbar = read_vector(given["xbar"], scope)
    p = xbar.shape[0]
    mean = _describe_mean(p, samples)
    if p > limits.DIMENSION:
        raise ProblemError(f"{mean}, and the limit is {limits.DIMENSION:,}.", "samples" if samples else "xbar")
    if spread and spread.matrix.shape[0] != p:
        field = "sd" if spread.sd else spread.field
        size_given = (
            f"it has {counted(spread.sd.shape[0], 'entry', 'entries')}"
            if spread.sd
            else f"it is {shape(spread.matrix)}"
        )
        hint = " Choose among them with columns." if samples else comma_hint(given.get("xbar"))
        raise ProblemError(f"{size_given}, but {mean}.{hint}", field)
    if names and len(names) != p:
        raise ProblemError(f"there are {len(names)}, but {mean}.", "names")
    names = agreed_names(given, names, samples.names if samples else (), p)
    A, b, equations = _restriction(given, scope, names or tuple(f"mu{i + 1}" for i in range(p)), mean)
    return Statement(
        xbar,
        A,
        b,
        spread,
        n,
        names,
        title=" ".join(str(given.get("title", "")).split()),
        equations=tuple(equations),
        samples=samples,
        in_decimals=scope.in_decimals,
        parameters={generator.name: generator for generator in scope.parameters.values()},
        originals=scope.originals,
        domain=tuple(scope.domain),
        files=tuple(files),
    )


def _check_keys(fields: Iterable[str]) -> None:
    for key in fields:
        if key not in FIELDS:
            match = nearest(key, [*FIELDS, *_ALSO_CALLED])
            hint = (
                f"Did you mean {_ALSO_CALLED.get(match, match)}?" if match else f"The fields are {listed(FIELDS, 20)}."
            )
            raise ProblemError(f"there is no such field. {hint}", shortened(key))


def _check_combination(given: Mapping[str, Any]) -> None:
    for ways in _ALTERNATIVES:
        used = [min(way & given.keys()) for way in ways if way & given.keys()]
        if len(used) > 1:
            raise ProblemError(f"it cannot be given together with {used[0]}. Keep one of the two.", used[1])
    for key, needed in (("corr", "sd"), ("b", "A"), ("columns", "samples")):
        if key in given and needed not in given:
            raise ProblemError(f"it needs {needed} as well.", key)
    if not {"xbar", "samples"} & given.keys():
        raise ProblemError("the sample mean is missing. Give xbar, or the observations as samples.", "xbar")


def _describe_mean(p: int, samples: Samples | None) -> str:
    if samples is None:
        return f"xbar has {counted(p, 'entry', 'entries')}"
    return f"samples has {counted(p, 'column')} of numbers" + f" ({listed(samples.columns)})" * bool(samples.columns)


def _sample_size(value: Any) -> int:
    n = read_entry(value, Scope())
    if not isinstance(n, fmpq) or n.q != 1 or not 1 <= n <= limits.SAMPLE_SIZE:
        raise ProblemError(f"the sample size is a whole number from 1 to {limits.SAMPLE_SIZE:.0e}, or is left out.")
    return int(n.p)


def _spread(given: Mapping[str, Any], scope: Scope) -> Spread | None:
    if "sd" in given:
        with blame("sd"):
            sd = _standard_deviations(given["sd"], scope)
        with blame("corr"):
            return Spread("corr", _correlations(given.get("corr"), sd.shape[0], scope), sd)
    for field in ("sigma", "precision"):
        if field in given:
            with blame(field):
                matrix = read_matrix(given[field], scope)
                if matrix.shape[0] != matrix.shape[1]:
                    hint = " For a diagonal matrix write diag(1, 9); rows end with ';'." * (1 in matrix.shape)
                    raise ProblemError(f"it is {shape(matrix)}, but it must be square.{hint}{comma_hint(given[field])}")
            return Spread("sigma" if field == "sigma" else "precision", matrix)
    return None


def _standard_deviations(value: Any, scope: Scope) -> Matrix:
    """A symbol that stands alone as a standard deviation, as s or 2s, is positive."""
    for entry in read_vector(value, Scope()).entries:
        if isinstance(entry, Ratio) and size(entry) == 1 and entry.num.leading_coefficient() > 0:
            symbol, *others = generators(entry)
            declared = scope.parameters.get(plain(symbol.name), symbol)
            if not others and symbol.atom is None and declared.signs == ANY and entry.num.total_degree() == 1:
                scope.declare(declared.name, POSITIVE)
    sd = read_vector(value, scope)
    if sd.shape[0] > limits.DIMENSION:
        raise ProblemError(f"it has {sd.shape[0]:,} entries, and the limit is {limits.DIMENSION:,}.")
    return sd


def _correlations(value: Any, p: int, scope: Scope) -> Matrix:
    if value is None:
        return Matrix.identity(p)
    matrix = read_matrix(value, scope)
    if matrix.shape == (1, 1) and p == 2:
        return Matrix.of([[ONE, matrix[0, 0]], [matrix[0, 0], ONE]])
    if matrix.shape != (p, p):
        raise ProblemError(
            f"it is {shape(matrix)}, but sd has {p} entries, so it must be {p} × {p}.{comma_hint(value)}"
        )
    return matrix


def _restriction(
    given: Mapping[str, Any], scope: Scope, names: tuple[str, ...], mean: str
) -> tuple[Matrix, Matrix, list[Equation]]:
    p = len(names)
    equations: list[Equation] = []
    if "A" in given:
        with blame("A"):
            A = read_matrix(given["A"], scope)
            A = A.T if A.shape == (p, 1) and p > 1 else A
            if A.shape[1] != p:
                raise ProblemError(
                    f"it is {shape(A)}, but {mean}, so it needs {counted(p, 'column')}.{comma_hint(given['A'])}"
                )
        with blame("b"):
            b = read_vector(given["b"], scope) if "b" in given else Matrix.column([0] * A.shape[0])
            if b.shape[0] != A.shape[0]:
                entries = counted(b.shape[0], "entry", "entries")
                raise ProblemError(
                    f"it has {entries}, but A is {shape(A)}: one entry for each row.{comma_hint(given['b'])}"
                )
    with blame("names"):
        scope.name_components(names if "A" not in given or scope.parameters else ())
    if "A" not in given:
        scope.is_open = False
        with blame("constraints"):
            equations = read_equations(given.get("constraints", []), scope)
            A, b = as_matrices(equations, p)
    return A, b, equations
