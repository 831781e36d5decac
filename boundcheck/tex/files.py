"""Where a document's files come from: a folder on disk, or the members of an archive."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..terms.errors import InputError
from ..text_encoding import encoding_of

MAX_FILE_BYTES = 50_000_000


class Files(Protocol):
    """Names are relative to the main file's folder, with forward slashes."""

    def is_outside(self, name: str) -> bool: ...

    def has(self, name: str) -> bool: ...

    def read(self, name: str) -> bytes: ...


@dataclass(frozen=True)
class Folder:
    base: Path
    #: Nothing outside this folder is read, even through a link. None: no such limit.
    root: Path | None = None
    #: The endings of the files that may be read outside it all the same.
    shared: tuple[str, ...] = ()

    def is_outside(self, name: str) -> bool:
        if self.root is None:
            return False
        path = Path(os.path.realpath(self.base / name))
        return path.suffix not in self.shared and not path.is_relative_to(os.path.realpath(self.root))

    def has(self, name: str) -> bool:
        return not self.is_outside(name) and os.path.isfile(self.base / name)

    def read(self, name: str) -> bytes:
        path = self.base / name
        if not self.has(name):
            raise InputError(f"{path} is not a file. Check its name.")
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} has over {MAX_FILE_BYTES} bytes, which is the limit. Split it.")
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}. Check its name and permissions.") from None


@dataclass(frozen=True)
class Members:
    """Files in memory, by their paths."""

    contents: Mapping[str, bytes]
    #: The main file's folder among them.
    base: str = ""

    def _path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.base, name))

    def is_outside(self, name: str) -> bool:
        return self._path(name).split("/")[0] in ("", "..")

    def has(self, name: str) -> bool:
        return not self.is_outside(name) and self._path(name) in self.contents

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise InputError(f"{name} is not a file. Check its name.")
        return self.contents[self._path(name)]


def text_of(data: bytes, name: str) -> str:
    """A file's text, with plain line ends."""
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace").rstrip("\0\x1a") if encoding else ""
    if encoding is None or "\0" in text:
        raise InputError(f"{name} is binary, not text. Give the LaTeX source, saved as UTF-8.")
    return re.sub(r"\r+\n?", lambda ends: "\n" if ends[0][-1] == "\n" else "\n" * len(ends[0]), text).replace("\ufeff", "")
