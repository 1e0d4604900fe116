"""The letters and formulas of the derivation, each written once."""

from exactproj.notation.blocks import Claim, equal
from exactproj.notation.expressions import Expr, Name, Number, Over, call, rewritten
from exactproj.notation.expressions import T as AnyNode

MU, LAM, SIGMA, A, B = map(Name, "μλΣAb")
N, P, R = map(Name, "npr")
D, K, G, DISTANCE = map(Name, "dKGD")
E, V, I, DELTA, KAPPA = map(Name, "evIΔκ")  # noqa: E741
SCALES, CORRELATIONS = Name("S"), Name("R")
XBAR, X_I = Name("x", accent="bar"), Name("x", "i")
MU_HAT, MU_C, MU_E = Name("μ", accent="hat"), Name("μ", "c", "hat"), Name("μ", "E", "hat")
ZERO, ONE, TWO = map(Number, "012")
HALF = ONE / TWO

RESTRICTION = equal(A * MU, B, claim=Claim.FEASIBLE)
LAGRANGIAN = call(Name("Q"), MU, LAM)
EUCLIDEAN = XBAR - A.T * (A * A.T).inv * D

# The letter for each step of a Projection, and how it follows from the earlier ones.
LETTERS: dict[str, Expr] = {
    "discrepancy": D,
    "direction": K,
    "gram": G,
    "gram_inverse": G.inv,
    "lam": LAM,
    "correction": K * LAM,
    "mu": MU_C,
    "distance": DISTANCE,
}
FORMULAS: dict[str, Expr] = {
    "discrepancy": A * XBAR - B,
    "direction": SIGMA * A.T,
    "gram": A * SIGMA * A.T,
    "lam": G.inv * D,
    "mu": XBAR - K * LAM,
    "distance": D.T * LAM,
}

_SPARE_LETTERS = {
    "μ": "θm",
    "λ": "νη",
    "A": "CH",
    "b": "hq",
    "n": "mN",
    "d": "wδ",
    "K": "HL",
    "G": "MH",
    "D": "TW",
    "x": "yz",
}


def form(vector: Expr) -> Expr:
    """The squared length vᵀΣ⁻¹v."""
    return vector.T * SIGMA.inv * vector


def normal(dimension: int | str = "p") -> Expr:
    return call(Name("N", str(dimension)), MU, SIGMA)


def loglik(mean: Expr) -> Expr:
    return call(Name("ℓ"), mean)


def summed(body: Expr) -> Expr:
    return Over("∑", N, body)


def making_way(node: AnyNode, users: set[Name]) -> AnyNode:
    """The user's names print as typed, so a letter of ours that would look the same is exchanged for a spare one."""
    if not any(len(name.base) == 1 for name in users):
        return node
    ours: set[Name] = set()
    rewritten(node, lambda expr: ours.add(expr) if isinstance(expr, Name) and not expr.is_users else None)
    taken = {name.base for name in ours | users}
    exchanged = {}
    for base in sorted({name.base for name in ours if Name(name.base, name.subscript, name.accent, True) in users}):
        spares = _SPARE_LETTERS.get(base, "") + ("UWYZJΦΨΩΓΛ" if base.isupper() else "uwzfgξζφψω")
        exchanged[base] = next((letter for letter in spares if letter not in taken), base + "'")
        taken.add(exchanged[base])

    def exchange(expr: Expr) -> Expr | None:
        if not isinstance(expr, Name) or expr.is_users:
            return None
        return Name(
            exchanged.get(expr.base, expr.base),
            exchanged.get(expr.subscript, expr.subscript) if expr.base == "N" else expr.subscript,
            expr.accent,
        )

    return rewritten(node, exchange) if exchanged else node
