"""Which columns of a table of observations are data, and which only label its rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactproj import limits
from exactproj.errors import ProblemError, listed, shortened, suggestion
from exactproj.reading.scope import is_missing
from exactproj.reading.tokens import normalised

HEAD = 200  # the rows that decide it

_NUMERIC = re.compile(r"[-+]?[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+|/[0-9]+)?%?")
LABEL_HEADER = re.compile(
    r"#|unnamed: 0|\.\.\.1|row[ ._]?(?:names?|labels?)?|(?:\w+[ _.])?id|index|no\.?|nr\.?|name|label|obs\.?|observation"
    r"|subject|case|student|participant|patient|sample|trial|run|replicate",
    re.I,
)
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "mean", "means", "average", "avg", "sd", "std", "median"}


class Columns(NamedTuple):
    headers: list[str]  # one for each column, empty where it has none
    used: list[int]
    unused: list[int]

    def name(self, column: int) -> str:
        return self.headers[column] or str(column + 1)

    def locate(self, error: ProblemError, row: int, column: int) -> ProblemError:
        header = f" ({self.headers[column]})" if self.headers[column] else ""
        return ProblemError(f"row {row}, column {column + 1}{header}: {error.message}", span=error.span)

    def check_size(self, rows: int) -> None:
        if not self.used:
            raise ProblemError("it has no column of numbers.")
        if len(self.used) > limits.DIMENSION:
            raise ProblemError(f"it has {len(self.used):,} columns, and the limit is {limits.DIMENSION:,}.")
        if rows * len(self.used) > limits.SAMPLE_CELLS:
            raise ProblemError(f"it has more than {limits.SAMPLE_CELLS:,} cells.")


def looks_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(normalised(cell.strip())) is not None


def is_text(column: Sequence[str]) -> bool:
    return not any(map(looks_numeric, column)) and any(cell and not is_missing(cell) for cell in column)


def counts_rows(column: Sequence[str]) -> bool:
    return any(all(cell == str(i) for i, cell in enumerate(column, start)) for start in (0, 1))


def choose_columns(headers: list[str], head: Sequence[Sequence[str]], wanted: tuple[str, ...] | None) -> Columns:
    """`head` holds the first cells of each column."""
    present = [j for j, header in enumerate(headers) if header or any(head[j])]
    if wanted is not None:
        used = [_column(name, headers) for name in wanted]
    else:
        used = [j for j in present if not is_text(head[j])]
        labels = [j for j in used if _is_label(headers[j], head[j], is_first=j == present[0])] if any(headers) else []
        used = [j for j in used if j not in labels] or used
    return Columns(headers, used, [j for j in present if j not in used])


def refuse_summary_rows(labels: Sequence[str], numbers: Sequence[int]) -> None:
    for number, label in zip(numbers, labels):
        if label.strip(" :").casefold() in _SUMMARY_LABELS:
            raise ProblemError(f"row {number} is labelled {label.strip()!r}, so it is not an observation. Delete it.")


def _is_label(header: str, column: Sequence[str], is_first: bool) -> bool:
    if not header:
        return is_first
    if header == "X":  # what R calls an unnamed first column once it has read it back
        return is_first and len(column) > 5 and counts_rows(column)
    return LABEL_HEADER.fullmatch(header) is not None and not any(map(_has_a_fraction, column))


def _has_a_fraction(cell: str) -> bool:
    match = re.fullmatch(r"-?[0-9]*[.,]([0-9]*?)0*(?:[eE]\+?([0-9]{1,3}))?", cell)
    return match is not None and len(match[1]) > int(match[2] or 0)


def _column(name: str, headers: list[str]) -> int:
    for spelling in (str, str.casefold):
        matches = [j for j, header in enumerate(headers) if spelling(header) == spelling(name)]
        if len(matches) > 1:
            raise ProblemError(f"{len(matches)} columns have the header {shortened(name)}.", "columns")
        if matches:
            return matches[0]
    if name in map(str, range(1, len(headers) + 1)):
        return int(name) - 1
    known = [header for header in headers if header]
    hint = f" The headers are {listed(known)}." if known else " There is no header, so number the columns from 1."
    raise ProblemError(f"there is no column {shortened(name)}.{suggestion(name, known) or hint}", "columns")
