"""Data files: .npy, and delimited text in whichever encoding it was saved."""

from __future__ import annotations

import io
import os
import tokenize
from pathlib import Path
from typing import IO

import numpy as np

from ...terms import InputError
from ...text_encoding import encoding_of
from ..arrays import as_array, as_numbers, check_size
from .tables import read_table

MAX_TEXT_BYTES = 100_000_000
_NPY = b"\x93NUMPY"
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive (.npz, .xlsx or .ods)",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB 5": "a MATLAB file",
}
_SAVE_AGAIN = "Save the table as CSV, or with numpy.save."


def load_array(path: str | os.PathLike[str]) -> np.ndarray:
    """The table of numbers in a .npy or CSV file, one point a row.

    A CSV file may have a title, a header, comments after #, blank rows, and commas, semicolons, tabs or spaces between
    numbers that have decimal points or decimal commas. Anything else is an InputError that names the line and the column.
    Where the file could mean other numbers too, a DataNote warns of that.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give the path of a .npy or CSV file, not {path!r:.60}.")
    name = "".join(letter if letter.isprintable() else "?" for letter in os.fspath(path))
    if "\0" in os.fspath(path):
        raise InputError(f"{name} cannot be read: it is not a file's name.")
    try:
        with Path(path).open("rb") as file:
            head = file.peek(8)[:8]
            if head.startswith(_NPY):
                return _read_npy(file if file.seekable() else io.BytesIO(_read_bytes(file, name)), name)
            content = _read_bytes(file, name)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}. Give the path of a .npy or CSV file.") from None
    for magic, kind in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise InputError(f"{name} is {kind}. {_SAVE_AGAIN}")
    return read_table(_text(content, name), name)


def _read_bytes(file: IO[bytes], name: str) -> bytes:
    size = os.fstat(file.fileno()).st_size if file.seekable() else 0
    too_large = size > MAX_TEXT_BYTES
    content = b"" if too_large else file.read(size or MAX_TEXT_BYTES + 1)
    if too_large or len(content) > MAX_TEXT_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for text. Save it with numpy.save.")
    return content


def _read_npy(file: IO[bytes], name: str) -> np.ndarray:
    formats = np.lib.format
    try:
        # The header comes first, so that its size is refused before any memory is taken.
        read_header = formats.read_array_header_1_0 if formats.read_magic(file) == (1, 0) else formats.read_array_header_2_0
        shape, _, dtype = read_header(file)
        check_size((*shape, dtype.itemsize // 8) if dtype.itemsize > 16 else shape, name)
        if dtype.hasobject:
            raise InputError(f"{name} holds pickled Python objects, which are never loaded. Save it with X.astype(float).")
        file.seek(0)
        array = formats.read_array(file, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, tokenize.TokenError):
        raise InputError(f"{name} is a damaged or truncated .npy file. Save it again with numpy.save.") from None
    as_array(array, name)
    return as_numbers(array, name).given if array.dtype.names else array


def _text(content: bytes, name: str) -> io.TextIOWrapper:
    """Decoded as it is read, so that the text is never in memory beside the numbers."""
    encoding = encoding_of(content)
    if encoding is None:
        raise InputError(f"{name} is neither text nor a .npy file. {_SAVE_AGAIN}")
    return io.TextIOWrapper(io.BytesIO(content), encoding)
