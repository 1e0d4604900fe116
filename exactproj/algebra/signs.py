"""What is known of a real quantity's sign: the set of signs that it can take."""

Signs = frozenset[int]

POSITIVE: Signs = frozenset({1})
NEGATIVE: Signs = frozenset({-1})
NONNEGATIVE: Signs = frozenset({0, 1})
NONPOSITIVE: Signs = frozenset({-1, 0})
NONZERO: Signs = frozenset({-1, 1})
ANY: Signs = frozenset({-1, 0, 1})

RELATIONS = {POSITIVE: ">", NEGATIVE: "<", NONNEGATIVE: ">=", NONPOSITIVE: "<=", NONZERO: "!="}


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def power(base: Signs, exponent: int) -> Signs:
    return frozenset(a ** abs(exponent) for a in base)


def plus(left: Signs, right: Signs) -> Signs:
    if any(a * b < 0 for a in left for b in right):
        return ANY
    return frozenset(a or b for a in left for b in right)
