"""Writing a file so that a failure or an interruption leaves the old one whole."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from ..terms import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a hopeless path before the work starts, not after it."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder. Give a file's name.")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}. Make it first, or choose another.")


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
