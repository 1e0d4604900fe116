"""The layout of a worksheet folder."""

from pathlib import Path

from exactproj.errors import ProblemError
from exactproj.render.formats import SUFFIXES

DOCUMENTS = ("sheet", "key", "solutions")
ANSWERS = "answers.csv"
ASKED = ("discrepancy", "direction", "gram", "lam", "mu")  # the steps that a sheet asks for


def problem_path(folder: Path, variant: str) -> Path:
    return folder / "problems" / f"{variant}.toml"


def problem_paths(folder: Path) -> list[Path]:
    return sorted(path for path in (folder / "problems").glob("*.toml") if not path.name.startswith("."))


def variants(source: Path) -> dict[str, Path]:
    """The problem files of a worksheet folder by variant, or a lone problem file under the empty name."""
    if not source.is_dir():
        return {"": source}
    if not (paths := problem_paths(source)):
        raise ProblemError(f"{source} is not a worksheet folder: it has no problems/*.toml.")
    return {path.stem: path for path in paths}


def worksheet_files(folder: Path) -> list[Path]:
    """The files in a folder that writing a worksheet there would replace or make stale."""
    named = [folder / (name + suffix) for name in DOCUMENTS for suffix in SUFFIXES.values()]
    return [path for path in (*problem_paths(folder), *named, folder / ANSWERS) if path.exists()]
