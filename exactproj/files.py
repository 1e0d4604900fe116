"""Opening users' files, and writing ours whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from exactproj.errors import ProblemError

StrPath = str | os.PathLike[str]

_SAMPLE_BYTES = 1 << 20


@contextmanager
def _refusing(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProblemError(f"cannot {verb} {path}: {error.strerror or error}.") from None


@contextmanager
def open_text(path: Path) -> Iterator[io.TextIOWrapper]:
    from charset_normalizer import from_bytes

    with _refusing("read", path), path.open("rb", buffering=_SAMPLE_BYTES) as stream:
        # A sample that ends on a space or a digit cannot end inside a UTF-8 character.
        sample = stream.peek(_SAMPLE_BYTES)  # type: ignore[attr-defined]
        if len(sample) == _SAMPLE_BYTES:
            sample = sample.rstrip(bytes(range(128, 256)))
        match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        if match is None:
            raise ProblemError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
        yield io.TextIOWrapper(stream, match.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[Path] = (), folder: Path | None = None) -> None:
    """Write every file beside its place first, so that a failure leaves the old ones as they were.

    `folder` is made if it does not exist.
    """
    if folder:
        with _refusing("make", folder):
            folder.mkdir(parents=True, exist_ok=True)
    protected = {_identity(path) for path in inputs if path.is_file()}
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with _refusing("write", path):
                if path.is_file() and _identity(path) in protected:
                    raise ProblemError(f"{path} is one of the inputs. Choose another name for the output.")
                if path.exists() and not path.is_file():
                    path.write_bytes(data)  # a device or a pipe, which must not be replaced
                    continue
                target = path.resolve()
                staged[target] = target.with_name(f".exactproj-{os.getpid()}-{len(staged)}.part")
                staged[target].write_bytes(data)
                if target.exists():
                    shutil.copymode(target, staged[target])
        for target, part in staged.items():
            with _refusing("write", target):
                part.replace(target)
    finally:
        for part in staged.values():
            part.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
