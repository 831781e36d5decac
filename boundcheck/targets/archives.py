"""The sources in a .zip, .tar.gz or .gz, read into memory. Nothing is unpacked to disk, and no link is followed."""

from __future__ import annotations

import gzip
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..terms import InputError
from ..tex.files import MAX_FILE_BYTES

MAX_MEMBERS, MAX_UNPACKED_BYTES = 20_000, 500_000_000
#: Figures and data are not kept.
_SOURCES = {"", ".tex", ".ltx", ".latex", ".sty", ".cls", ".def", ".cfg", ".bbl", ".inc", ".txt", ".tikz", ".pgf", ".pdf_tex"}
_TAR_MARK = slice(257, 262)

#: A file's name and size, and how to open it.
Member = tuple[str, int, Callable[[], Any]]


def sources_in(path: Path) -> dict[str, bytes] | None:
    """None if it is no archive. Its first bytes tell, since arXiv's downloads often have no ending."""
    try:
        with path.open("rb") as file:
            start = file.read(512)
            file.seek(0)
            if start.startswith((b"PK\3\4", b"PK\5\6")):
                return _kept(path, _zip_members(path, file))
            if start.startswith(b"\x1f\x8b"):
                with gzip.open(file) as unpacked:
                    return _from_stream(path, unpacked)  # type: ignore[arg-type]
            return _from_stream(path, file) if start[_TAR_MARK] == b"ustar" else None
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}. Download it again, or unpack it and give the folder.") from None


def _too_large(path: Path, what: str) -> InputError:
    return InputError(f"{path} holds over {what}, which is the limit. Give a folder with the paper's sources alone.")


def _too_much_text(path: Path) -> InputError:
    return _too_large(path, f"{MAX_FILE_BYTES // 10**6} MB of text")


def _from_stream(path: Path, stream: IO[bytes]) -> dict[str, bytes]:
    is_tar = stream.read(512)[_TAR_MARK] == b"ustar"
    stream.seek(0)
    if is_tar:
        return _kept(path, _tar_members(_Bounded(path, stream)))
    text = stream.read(MAX_FILE_BYTES + 1)  # arXiv gives a paper of one file so
    if len(text) > MAX_FILE_BYTES:
        raise _too_much_text(path)
    return {path.name.removesuffix(".gz").removesuffix(".tex") + ".tex": text}


class _Bounded:
    """A stream that refuses to be read far. A tar file's headers can claim any length."""

    def __init__(self, path: Path, stream: IO[bytes]) -> None:
        self.path, self.stream, self.tell, self.taken = path, stream, stream.tell, 0

    def read(self, count: int) -> bytes:
        self.taken += count
        if count < 0 or self.taken > 2 * MAX_FILE_BYTES:
            raise _too_much_text(self.path)
        return self.stream.read(count)

    def seek(self, place: int) -> int:
        if place > MAX_UNPACKED_BYTES:
            raise _too_large(self.path, f"{MAX_UNPACKED_BYTES // 10**6} MB")
        return self.stream.seek(place)


def _tar_members(stream: Any) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            yield member.name if member.isreg() else "", member.size, partial(archive.extractfile, member)


def _zip_members(path: Path, file: IO[bytes]) -> Iterator[Member]:
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise _too_large(path, f"{MAX_UNPACKED_BYTES // 10**6} MB")
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack with no bound
                raise ValueError("its kind of compression is not read")
            if member.flag_bits & 1:
                raise ValueError("it needs a password")
            is_file = not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16)
            yield member.filename if is_file else "", member.file_size, partial(archive.open, member)


def _kept(path: Path, members: Iterator[Member]) -> dict[str, bytes]:
    sources: dict[str, bytes] = {}
    unpacked = text = 0
    for count, (written, size, opened) in enumerate(members, 1):
        name = posixpath.normpath(written.replace("\\", "/"))
        is_source = posixpath.splitext(name)[1].lower() in _SOURCES or name == "00README.json"
        is_kept = is_source and name.split("/")[0] not in ("", ".", "..")
        unpacked, text = unpacked + size, text + (size if is_kept else 0)
        if count > MAX_MEMBERS:
            raise _too_large(path, f"{MAX_MEMBERS} files")
        if unpacked > MAX_UNPACKED_BYTES:
            raise _too_large(path, f"{MAX_UNPACKED_BYTES // 10**6} MB")
        if text > MAX_FILE_BYTES:
            raise _too_much_text(path)
        if is_kept:
            with opened() as member:
                sources[name] = member.read(size)
    return sources
