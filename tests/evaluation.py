"""Evaluates every equation of a document with SymPy, from the problem's data alone."""

import random
from functools import reduce

import sympy
from problems import bordered
from sympy import Matrix, Rational

from exactproj.letters import SPELLED
from exactproj.notation import expressions as e
from exactproj.notation.blocks import Claim, Equation


def equations(node):
    if isinstance(node, Equation):
        yield node
    elif isinstance(node, tuple | e.Node):
        for part in node if isinstance(node, tuple) else vars(node).values():
            yield from equations(part)


def plain(value):
    return value[0, 0] if getattr(value, "shape", None) == (1, 1) else value


def as_matrix(value):
    return value if hasattr(value, "shape") else Matrix([value])


class World:
    """Values for every letter. Parameters take those in `point`, and μ and λ depend on what is claimed."""

    def __init__(self, solution, given_rows=None, point=None, seed=0):
        self.point, self.names, self.given_rows = point or {}, solution.names, given_rows
        self.draw = random.Random(seed)
        at = {solution.symbols[name]: value for name, value in self.point.items() if name in solution.symbols}
        self.xbar, self.A, self.b = (Matrix(m).subs(at) for m in (solution.xbar, solution.A, solution.b))
        (r, p), self.n = self.A.shape, solution.n or 3
        self.sigma = Matrix(solution.sigma).subs(at) if solution.sigma else sympy.eye(p) + sympy.ones(p)
        self.weights = self.sigma.inv()
        self.mu, self.lam = bordered(self.sigma, self.A, self.b, self.xbar)
        noise = [self.random(p) for _ in range(self.n - 1)]
        self.observations = [self.xbar + x for x in (*noise, -sum(noise, sympy.zeros(p, 1)))]
        free = sum((self.draw.randint(1, 5) * v for v in self.A.nullspace()), sympy.zeros(p, 1))
        self.unknowns = {
            Claim.IDENTITY: (self.random(p), self.random(r)),
            Claim.FEASIBLE: (self.mu + free, self.random(r)),
            Claim.SOLUTION: (self.mu, self.lam),
        }
        scales = sympy.diag(*map(sympy.sqrt, self.sigma.diagonal()))
        self.letters = {
            "Σ": self.sigma, "A": self.A, "b": self.b, "n": sympy.Integer(self.n), "p": sympy.Integer(p),
            "d": self.A * self.xbar - self.b, "K": self.sigma * self.A.T, "G": self.A * self.sigma * self.A.T,
            "D": self.form(self.xbar - self.mu), "κ": sympy.Integer(7), "S": scales,
            "R": scales.inv() * self.sigma * scales.inv(), "I": sympy.eye(r), "π": sympy.pi,
        }  # fmt: skip
        self.v = {size: self.random(size) for size in (r, p)}

    def random(self, size):
        return Matrix(size, 1, lambda i, j: Rational(self.draw.randint(1, 19), self.draw.randint(1, 3)))

    def form(self, vector):
        return (vector.T * self.weights * vector)[0, 0]

    def covariance(self):
        """μ̂_c is affine in x̄, and column j of the map is its response to a unit step in x̄ⱼ."""
        units = sympy.eye(len(self.xbar))
        steps = [bordered(self.sigma, self.A, self.b, self.xbar + units[:, j])[0] - self.mu for j in range(units.cols)]
        return Matrix.hstack(*steps) * self.sigma * Matrix.hstack(*steps).T / self.n

    def check(self, content):
        """The number of relations checked."""
        asserted = [equation for equation in equations(content) if equation.claim != Claim.DEFINITION]
        for equation in sorted(asserted, key=lambda equation: equation.first != e.Name("Δ")):
            mu, lam = self.unknowns[equation.claim]
            scope = {"μ": mu, "λ": lam, "v": self.v[len(mu) if "Gradient" in repr(equation) else len(lam)]}
            if equation.first == e.Name("Δ"):
                self.letters["Δ"] = self.value(equation.links[-1][1], scope)
            left = self.value(equation.first, scope)
            for relation, member in equation.links:
                assert self.holds(left, relation, member, scope), equation
        return sum(len(equation.links) for equation in asserted)

    def holds(self, left, relation, member, scope):
        if relation == "→":
            return left.rref()[0] == self.value(member, scope).rref()[0]
        if relation == "≈" and isinstance(member, e.Product) and isinstance(member.factors[0], e.Quotient):
            scale, *rounded = member.factors
            return self.holds(left / self.value(scale, scope), relation, e.product(rounded), scope)
        if relation in "=≈" and isinstance(member, e.Grid):
            left = as_matrix(left)
            places = [[*range(3), None, size - 1] if size > 12 else range(size) for size in left.shape]
            return (len(member.rows), len(member.rows[0])) == tuple(map(len, places)) and all(
                self.holds(left[i, j], relation, cell, scope)
                for i, cells in zip(places[0], member.rows)
                for j, cell in zip(places[1], cells)
                if None not in (i, j)
            )
        right = self.value(member, scope)
        gap = [sympy.expand(entry) for entry in as_matrix(left if right == 0 else left - right)]
        if relation == "≈":
            return abs(gap[0]) <= half_unit(member)
        if relation in "=≠":
            return all(entry == 0 or sympy.simplify(entry) == 0 for entry in gap) == (relation == "=")
        return bool(gap[0] > 0 if relation == ">" else gap[0] >= 0)

    def value(self, node, scope):
        return plain(self._value(node, scope))

    def _value(self, node, scope):
        def of(inner):
            return self.value(inner, scope)

        match node:
            case e.Name():
                return self.name(node, scope)
            case e.Number(digits):
                return Rational(digits)
            case e.Grid(rows):
                return Matrix.vstack(*(Matrix.hstack(*(as_matrix(of(cell)) for cell in row)) for row in rows))
            case e.Sum(terms):
                values = [sign * of(term) for sign, term in terms]
                return reduce(lambda a, b: a + b, [value for value in values if value != 0] or [sympy.S.Zero])
            case e.Product(factors):
                return reduce(lambda a, b: plain(a * b), map(of, factors))
            case e.Quotient(top, bottom):
                return of(top) / of(bottom)
            case e.Power(base, exponent):
                return of(base) ** of(exponent)
            case e.Transpose(base):
                return as_matrix(of(base)).T
            case e.Group(inner):
                return of(inner)
            case e.Over(operator, _, body):
                values = [self.value(body, scope | {"x": x}) for x in self.observations]
                return reduce((lambda a, b: a + b) if operator == "∑" else (lambda a, b: a * b), values)
            case e.Gradient(_, body):
                # Central differences are exact for a quadratic.
                units = sympy.eye(len(scope["μ"]))
                up, down = (
                    [self.value(body, scope | {"μ": scope["μ"] + s * units[:, j]}) for j in range(units.cols)]
                    for s in (1, -1)
                )
                return (Matrix(up) - Matrix(down)) / 2
            case e.Call(function, arguments):
                return self.call(function, arguments, scope)
        raise TypeError(node)

    def call(self, function, arguments, scope):
        if function == "Var":
            return self.covariance()
        if function == "row":
            return self.given_rows[int(arguments[0].digits) - 1, :]
        if function == "se":
            return sympy.sqrt(self.covariance().diagonal()[self.component(arguments[0])])
        first, *others = (as_matrix(self.value(argument, scope)) for argument in arguments)
        if function == e.Name("Q"):
            return self.form(first - self.xbar) / 2 + (others[0].T * (self.A * first - self.b))[0, 0]
        if function in (e.Name("ℓ"), e.Name("L")):
            exponent = -sum(self.form(x - first) for x in self.observations) / 2
            return self.n * sympy.log(7) + exponent if function.base == "ℓ" else 7**self.n * sympy.exp(exponent)
        if function in ("det", "adj"):
            return first.det() if function == "det" else first.adjugate()
        return sympy.expand_log(getattr(sympy, function)(first[0, 0]), factor=True)

    def component(self, name):
        typed = SPELLED.get(name.base, name.base) + name.subscript
        return next((self.names.index(text) for text in (typed, name.subscript) if text in self.names), None)

    def name(self, name, scope):
        if (index := self.component(name)) is not None:
            return (self.mu if name.accent or scope["μ"] is self.mu else scope["μ"])[index]
        if name.is_users:
            return self.point[SPELLED.get(name.base, name.base) + name.subscript]
        if name.accent:
            euclidean = (
                bordered(sympy.eye(len(self.mu)), self.A, self.b, self.xbar)[0] if name.subscript == "E" else None
            )
            return self.xbar if name.base == "x" or not name.subscript else euclidean or self.mu
        if name.base == "e":
            return scope["μ"] - self.mu
        if name.base == "x":
            return scope.get("x", self.observations[0])
        value = (self.letters | scope)[name.base]
        if not name.subscript:
            return value
        if name.base == "λ":
            return value[int(name.subscript) - 1]
        i, j = map(int, name.subscript.split(",") if "," in name.subscript else name.subscript)
        return value[i - 1, j - 1]


def half_unit(decimal):
    """Half a unit in the last place of a printed decimal. An integer among rounded entries is exact."""
    _, magnitude = e.split_sign(decimal)
    scale = 1
    if isinstance(magnitude, e.Product):
        magnitude, power = magnitude.factors
        sign, digits = e.split_sign(power.exponent)
        scale = Rational(10) ** (sign * int(digits.digits))
    return scale * Rational(1, 2 * 10 ** len(magnitude.digits.partition(".")[2]))
