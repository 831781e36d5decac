"""The text of a .tex file, whatever saved it."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from ...terms import InputError

MAX_FILE_BYTES = 50_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INPUTENC = re.compile(rb"^[^%\n]{0,200}\\usepackage\s*\[([a-z0-9-]+)\]\s*\{inputenc\}", re.MULTILINE)
_ALIASES = {"applemac": "mac-roman", "ansinew": "cp1252", "latin1": "cp1252", "latin9": "iso8859-15"}
_EIGHT_BIT = re.compile(r"latin[0-9]+|cp[0-9]{3,4}|koi8-[ru]|applemac|ansinew")


def tex_text(path: Path) -> str:
    """UTF-8 or what a byte-order mark says; a line that is neither is in the declared 8-bit encoding, or Windows-1252."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Check its name.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} has over {MAX_FILE_BYTES} bytes, which is the limit. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check its name and permissions.") from None
    if wide := next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None):
        data = data.decode(wide, "replace").encode()
    data = re.sub(rb"\r+\n|\r", b"\n", data.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a"))
    if b"\0" in data:
        raise InputError(f"{path} is binary, or UTF-16 with no byte-order mark. Save it as UTF-8.")
    try:
        return data.decode()
    except UnicodeDecodeError:
        legacy = _legacy_encoding(data)
        return "\n".join(_decoded(line, legacy) for line in data.split(b"\n"))


def _legacy_encoding(data: bytes) -> str:
    declared = found[1].decode() if (found := _INPUTENC.search(data)) else ""
    try:
        return codecs.lookup(_ALIASES.get(declared, declared)).name if _EIGHT_BIT.fullmatch(declared) else "cp1252"
    except LookupError:
        return "cp1252"


def _decoded(line: bytes, legacy: str) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(legacy, "replace")
