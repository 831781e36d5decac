"""Writing a file so that a failure or an interruption leaves the old one whole."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..terms import InputError

#: What people write by hand. No output is of these kinds, so such a name is a slip, as in `verify --html *.tex`.
SOURCES = (".tex", ".py", ".sty", ".cls", ".bib", ".ltx", ".ipynb")


def check_writable(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str] | int] = ()) -> None:
    """Refuse a hopeless or harmful path before the work starts, not after it. An input is a path or a file descriptor."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder. Give a file's name.")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}. Make it first, or choose another.")
    for name in (target, Path(os.path.realpath(target))):
        if name.suffix.lower() in SOURCES:
            raise InputError(f"will not write {path}: a {name.suffix} file is a source. Give the output a name of its own.")
    for source in inputs:
        with contextlib.suppress(OSError):
            if target.is_file() and os.path.samestat(target.stat(), os.stat(source)):
                raise InputError(f"will not write {path}: it is an input. Give the output a name of its own.")


def check_page(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """A paper or a script can read any file at all, so a page replaces only another page."""
    check_writable(path, inputs)
    target = Path(path)
    if target.is_file() and target.suffix.lower() not in (".html", ".htm"):
        with contextlib.suppress(OSError), target.open("rb") as file:
            if file.read(14).lower() not in (b"", b"<!doctype html"):
                raise InputError(f"will not write {path}: it is there already, and is no page. Give a name that ends in .html.")


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside the file, then rename. A link keeps pointing at it, and its permissions stay."""
    check_writable(path)
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device has no old content, and must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".boundcheck-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
