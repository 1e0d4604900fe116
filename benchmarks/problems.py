"""The seeded problems that the benchmarks share."""

import random
from typing import Any

import numpy

Fields = dict[str, Any]


def dense(p: int, seed: int = 0) -> Fields:
    """Σ = BBᵀ with B a p × (p + 5) matrix of one-digit integers, and p/2 dense restrictions."""
    draw = numpy.random.default_rng([seed, p])
    root = draw.integers(-9, 10, (p, p + 5))
    A, b, xbar = (draw.integers(-9, 10, shape).tolist() for shape in ((p // 2, p), p // 2, p))
    return {"sigma": (root @ root.T).tolist(), "A": A, "b": b, "xbar": xbar}


def symbolic(kind: str, p: int, r: int, seed: int = 0) -> Fields:
    """Entries as text that SymPy, Maxima and exactproj all read. A is dense and numerical."""
    draw = random.Random(seed)
    entry = {
        "all symbols": lambda i, j: f"s{min(i, j)}x{max(i, j)}",
        "diagonal symbols": lambda i, j: f"s{i}" if i == j else "0",
        "rho^|i-j|": lambda i, j: f"rho^{abs(i - j)}",
    }[kind]
    return {
        "sigma": [[entry(i, j) for j in range(p)] for i in range(p)],
        "A": [[draw.randint(-9, 9) for _ in range(p)] for _ in range(r)],
        "b": [draw.randint(-9, 9) for _ in range(r)],
        "xbar": [draw.randint(-9, 9) if kind == "rho^|i-j|" else f"x{i}" for i in range(p)],
    }


def sample_file_text(rows: int, seed: int = 0) -> str:
    values = numpy.random.default_rng(seed).normal(100, 15, (rows, 4))
    return "a,b,c,d\n" + "".join(f"{a:.3f},{b:.3f},{c:.3f},{d:.3f}\n" for a, b, c, d in values.tolist())


def answers_text(solutions: dict[str, Any], learners: int, seed: int = 0) -> str:
    """A class in which four in ten slip at a random step, each in their own way, and carry on from there."""
    draw = random.Random(seed)
    lines = ["student,variant,discrepancy,direction,gram,lambda,mu"]
    for learner in range(learners):
        variant = draw.choice(list(solutions))
        s, slip = solutions[variant], draw.choice(["d", "K", "G", "mu"] + [""] * 6)

        def slipped(step: str, value: Any, slip: str = slip) -> Any:
            value = value.as_mutable()
            value[0, 0] += draw.randint(1, 9) * (step == slip)
            return value

        d, K = slipped("d", s.discrepancy), slipped("K", s.direction)
        G = slipped("G", s.A @ K)
        lam = G.solve(d) if G.det() else d
        cells = (
            "; ".join(" ".join(map(str, row)) for row in m.tolist())
            for m in (d, K, G, lam, slipped("mu", s.xbar - K @ lam))
        )
        lines.append(",".join([f"Learner {learner}", variant, *cells]))
    return "\n".join(lines) + "\n"
