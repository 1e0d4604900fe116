"""Options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from exactproj.errors import ProblemError, shortened

Command = Callable[..., None]

PATH = click.Path(path_type=Path, readable=False)


def _all(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _at_most_once(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Click would keep only the last, and a second --A silently replacing the first changes the problem."""
    if len(values) > 1:
        raise ProblemError(
            "it is given more than once. Put all of it in one option, with ';' between rows.",
            option.opts[0].lstrip("-"),
        )
    return values[0] if values else None


def value(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, metavar=metavar, help=help, multiple=True, callback=_at_most_once)


def assignments(context: click.Context, option: click.Parameter, items: Iterable[str]) -> dict[str, str]:
    """NAME=VALUE pairs, repeated or separated by commas."""
    pairs: dict[str, str] = {}
    for item in items:
        for part in item.split(",") if all("=" in part for part in item.split(",")) else [item]:
            name, is_split, text = (piece.strip() for piece in part.partition("="))
            if not is_split or name in pairs:
                cause = f"{shortened(name)} is given twice" if is_split else f"write NAME=VALUE, not {shortened(part)}"
                raise ProblemError(f"{cause}.", option.opts[0].lstrip("-"))
            pairs[name] = text
    return pairs


def _listed(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
    return list(values) or None


problem = _all(
    click.argument("file", type=PATH, required=False),
    value("--sigma", metavar="MATRIX", help='The known covariance of one observation, such as "4 1; 1 2".'),
    value("--sd", metavar="VECTOR", help="Standard deviations, in place of --sigma."),
    value("--corr", metavar="MATRIX", help="Correlations to go with --sd; one number for two components."),
    value("--precision", metavar="MATRIX", help="The inverse covariance (weights), in place of --sigma."),
    value("--xbar", metavar="VECTOR", help='The sample mean, such as "3 1".'),
    value("--n", "-n", metavar="INTEGER", help="The sample size. It adds the likelihood-ratio test."),
    value("--samples", metavar="FILE", help="Observations (CSV, TSV, text, xlsx, ods), in place of --xbar."),
    value("--columns", metavar="NAMES", help="The columns of --samples to use."),
    click.option(
        "-c",
        "--constraint",
        "--constraints",
        "constraints",
        metavar="EQUATION",
        multiple=True,
        callback=_listed,
        help='A restriction, such as "mu1 + mu2 = 2". Repeatable.',
    ),
    value("--A", "-A", "A", metavar="MATRIX", help="The restriction A mu = b as a matrix, in place of -c."),
    value("--b", "-b", metavar="VECTOR", help="Its right-hand side.  [default: 0]"),
    value("--names", metavar="NAMES", help="Names of the components.  [default: mu1 mu2 ...]"),
    click.option(
        "--symbols", metavar="NAMES", multiple=True, callback=_listed, help='Free parameters, such as "c, s > 0".'
    ),
    value("--title", metavar="TEXT", help="A heading for the document."),
    click.option(
        "--set",
        "values",
        metavar="NAME=VALUE",
        multiple=True,
        callback=assignments,
        help="Give a parameter a value. Repeatable.",
    ),
)


def output(*formats: str) -> Callable[[Command], Command]:
    return _all(
        click.option(
            "--format",
            "-f",
            type=click.Choice(formats, case_sensitive=False),
            help="[default: text, or as the suffix of -o says]",
        ),
        click.option("-o", "--output", "path", type=PATH, metavar="FILE", help="Write to a file."),
        click.option(
            "--standalone/--fragment",
            default=None,
            help="LaTeX as a whole document, or to \\input.  [default: whole in a file]",
        ),
        click.option("--ascii", "is_ascii", is_flag=True, help="Text without Unicode."),
    )
