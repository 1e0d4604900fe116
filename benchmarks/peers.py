"""The same job done by other systems. Each returns μ̂_c as something that SymPy can compare."""

import csv
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy
import sympy
from flint import fmpq_mat, fmpz_mat
from problems import Fields
from sympy.polys.matrices import DomainMatrix


def sympy_matrices(fields: Fields) -> list[Any]:
    return [sympy.Matrix(fields[name]) for name in ("sigma", "A", "b", "xbar")]


def sympy_formula(sigma: Any, A: Any, b: Any, xbar: Any) -> Any:
    direction = sigma * A.T
    return xbar - direction * (A * direction).inv() * (A * xbar - b)


def domain_matrix(*matrices: Any) -> Any:
    first, *others = map(DomainMatrix.from_Matrix, matrices)
    sigma, A, b, xbar = (matrix.to_dense() for matrix in first.unify(*others))
    direction = sigma * A.transpose()
    numerators, denominator = (A * direction).solve_den(A * xbar - b)
    return ((xbar * denominator - direction * numerators).to_field() / denominator).to_Matrix()


def bare_flint(fields: Fields) -> list[Any]:
    """The solve and a certificate of definiteness, with no other validation and no SymPy values."""
    sigma, A = fmpz_mat(fields["sigma"]), fmpz_mat(fields["A"])
    b, xbar = (fmpz_mat([[entry] for entry in fields[name]]) for name in ("b", "xbar"))
    guess = numpy.linalg.inv(numpy.linalg.cholesky(numpy.array(fields["sigma"], dtype=float)))
    basis = fmpz_mat(numpy.rint(guess * 2**24 / numpy.abs(guess).max()).astype(int).tolist())
    form = (basis * sigma * basis.transpose()).tolist()
    assert all(2 * row[i] > sum(map(abs, row)) for i, row in enumerate(form))
    direction = sigma * A.transpose()
    return (fmpq_mat(xbar) - direction * (A * direction).solve(A * xbar - b)).entries()


def pari(fields: Fields, statement: str, folder: Path) -> tuple[float, list[str]]:
    """Seconds for one run of a statement, timed inside GP with the data already read, and the value of m."""

    def matrix(rows: list[list[int]]) -> str:
        return "Mat([" + ";".join(",".join(map(str, row)) for row in rows) + "])"

    script = folder / "job.gp"
    script.write_text(
        f"S={matrix(fields['sigma'])};A={matrix(fields['A'])};b={fields['b']}~;x={fields['xbar']}~;\n"
        f"best=oo;total=0;until(total>1000,k=0;t=getwalltime();until(getwalltime()-t>=100,{statement};k++);"
        "t=getwalltime()-t;total+=t;best=min(best,t/k));\n"
        "print(best*1.);for(i=1,#m,print(m[i]));quit\n"
    )
    time, *mu = run(["gp", "-q", "-s", "2G", str(script)]).split()
    return float(time) / 1000, mu


PARI_SOLVE = "K=S*A~;m=x-K*matsolve(A*K,A*x-b)"
PARI_PROVE = PARI_SOLVE + ";qfsign(S)"


def maxima_command(fields: Fields, folder: Path, by_inverse: bool) -> list[str]:
    """In rational forms, by inverting G or by linsolve. Each is the faster on some problems."""

    def matrix(rows: list[Any]) -> str:
        rows = [row if isinstance(row, list) else [row] for row in rows]
        return "rat(matrix(" + ",".join("[" + ",".join(map(str, row)) + "]" for row in rows) + "))"

    unknowns = "[" + ",".join(f"l{i}" for i in range(len(fields["b"]))) + "]"
    solved = f"rat(subst(linsolve(list_matrix_entries(A.K.L-(A.x-b)),{unknowns}),L))"
    script = folder / "job.mac"
    script.write_text(
        "display2d:false$ linel:1000000$ ratmx:true$\n"
        + "".join(f"{name}:{matrix(fields[key])}$\n" for name, key in zip("SAbx", ("sigma", "A", "b", "xbar")))
        + f"K:S.transpose(A)$ L:transpose(matrix({unknowns}))$\n"
        + f"L:{'invert(A.K).(A.x-b)' if by_inverse else solved}$\n"
        + 'for e in list_matrix_entries(x-K.L) do print("mu",e)$\n'
    )
    return ["maxima", "--very-quiet", f'--batch-string=batchload("{script}")$']


def maxima_answer(output: str) -> list[str]:
    return ["".join(part.split()).replace("\\", "") for part in output.split("\nmu ")[1:]]


def fraction_mean(path: Path) -> list[Fraction]:
    with path.open(newline="") as stream:
        rows = csv.reader(stream)
        totals, count = [Fraction()] * len(next(rows)), 0
        for row in rows:
            totals, count = [total + Fraction(cell) for total, cell in zip(totals, row)], count + 1
    return [total / count for total in totals]


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout
