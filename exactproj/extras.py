"""Optional dependencies."""

from importlib.util import find_spec

from exactproj.errors import ProblemError

_EXTRAS = {"pdf": ("typst", "PDF output"), "plot": ("matplotlib", "The figure")}


def require(extra: str) -> None:
    module, purpose = _EXTRAS[extra]
    if find_spec(module) is None:
        raise ProblemError(
            f"{purpose} needs the extra '{extra}'. Install it with: python -m pip install {module} "
            f'(or, in the project\'s folder, python -m pip install ".[{extra}]")'
        )
