"""From a main file, a folder or an archive to the paper in it."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..terms import InputError
from ..tex.files import MAX_FILE_BYTES, Files, Folder, Members, text_of
from .archives import MAX_MEMBERS, sources_in

_MAIN_ENDINGS = (".tex", ".ltx", ".latex")
_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\]\s*)?\{([^{}]{0,200})\}")
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}]{1,200})\}")
#: The classes of a paper's parts and companions.
_SIDE_CLASSES = ("subfiles", "standalone", "beamer", "letter", "scrlttr2", "tikzposter")
_TOP_LEVEL = re.compile(r'\{(?=[^{}]{0,300}"usage"\s*:\s*"toplevel")[^{}]{0,300}"filename"\s*:\s*"([^"]+)"')
_MOST_NAMED = 12


@dataclass(frozen=True)
class Manuscript:
    files: Files
    #: The main file's name in its own folder.
    main: str
    #: That folder on disk, or None in an archive.
    folder: Path | None
    #: Other files that could have been the main one.
    rivals: tuple[str, ...] = ()


def find_manuscript(paper: str | os.PathLike[str]) -> Manuscript:
    """`ARCHIVE:FILE` and `FOLDER:FILE` name the main file."""
    if not isinstance(paper, str | os.PathLike):
        raise InputError(f"the paper is the path of a .tex file, a folder or an archive, not {paper!r:.40}.")
    path, chosen = Path(paper), ""
    if not os.path.exists(path) and os.path.exists((parts := os.fspath(paper).rpartition(":"))[0]):
        path, chosen = Path(parts[0]), posixpath.normpath(parts[2])
    if os.path.isdir(path):
        main, rivals = _main_file(path, Folder(path, path), _names_under(path), chosen)
        return Manuscript(Folder((path / main).parent, path), posixpath.basename(main), (path / main).parent, rivals)
    if not os.path.isfile(path):
        raise InputError(
            f"{str(path)[:200]} is not a file or a folder. Give a paper's main .tex file, its folder, or an archive."
        )
    if (sources := sources_in(path)) is not None:
        main, rivals = _main_file(path, Members(sources), list(sources), chosen)
        return Manuscript(Members(sources, posixpath.dirname(main)), posixpath.basename(main), None, rivals)
    if path.suffix.lower() not in (*_MAIN_ENDINGS, ".txt", ""):
        raise InputError(f"{path} is not LaTeX source. Give the main .tex file, its folder, or a .zip or .tar.gz of it.")
    # One's own paper may keep its macros a folder higher. No other kind of file is read there.
    return Manuscript(Folder(path.parent, path.parent, shared=(*_MAIN_ENDINGS, ".sty", ".cls")), path.name, path.parent)


def _names_under(root: Path) -> list[str]:
    names: list[str] = []
    count = 0
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        count += 1 + len(files)
        if count > MAX_MEMBERS:
            raise InputError(f"{root} holds over {MAX_MEMBERS} files, which is the limit. Give the paper's own folder.")
        names += [(Path(folder) / name).relative_to(root).as_posix() for name in files]
    return names


def _main_file(place: Path, files: Files, names: list[str], chosen: str) -> tuple[str, tuple[str, ...]]:
    """The main file, and its rivals if it won only by its name."""
    if chosen and files.has(chosen):
        return chosen, ()
    texts = _texts(place, files, names)
    if not texts:
        raise InputError(f"{place} holds no .tex file that can be read. Give the paper's LaTeX source.")
    candidates = _candidates(texts)
    if not chosen:
        if len(candidates) == 1:
            return candidates[0], ()
        listed = _TOP_LEVEL.findall(files.read("00README.json").decode(errors="replace")) if files.has("00README.json") else []
        top = min(name.count("/") for name in candidates)
        called_main = [name for name in candidates if name.count("/") == top and posixpath.basename(name) == "main.tex"]
        for favoured in ([name for name in listed if name in texts][:1], called_main):
            if len(favoured) == 1:
                return favoured[0], tuple(name for name in candidates if name != favoured[0])
    problem = f"{place} holds no {chosen}" if chosen else f"{place} holds several files that could be the main one"
    choices = [f"  {place}:{name}" for name in candidates[:_MOST_NAMED]] + (["  ..."] if candidates[_MOST_NAMED:] else [])
    raise InputError("\n".join([f"{problem}. Give one of these:", *choices]))


def _texts(place: Path, files: Files, names: list[str]) -> dict[str, str]:
    texts, size = {}, 0
    for name in sorted(names):
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.split("/"))
        if name.lower().endswith(_MAIN_ENDINGS) and not is_hidden and files.has(name):
            data = files.read(name)
            size += len(data)
            if size > MAX_FILE_BYTES:
                raise InputError(
                    f"{place} holds over {MAX_FILE_BYTES // 10**6} MB of text, which is the limit. Give the main file."
                )
            with suppress(InputError):  # a binary file is no candidate, and is reported if the paper inputs it
                texts[name] = _COMMENT.sub("", text_of(data, name))
    return texts


def _candidates(texts: dict[str, str]) -> list[str]:
    """Each test narrows the field, unless it would leave nothing."""
    classes = {name: found[1].strip() for name, text in texts.items() if (found := _CLASS.search(text))}
    written = {each.strip().removesuffix(".tex") for text in texts.values() for each in _INPUT.findall(text)}
    bases = {posixpath.dirname(name) for name in classes} | {""}
    parts = {posixpath.normpath(posixpath.join(base, each)) + ".tex" for base in sorted(bases)[:50] for each in written}
    candidates = list(texts)
    for kept in (
        set(classes) | {name for name, text in texts.items() if "\\begin{document}" in text},
        set(texts) - parts,
        {name for name in texts if classes.get(name) not in _SIDE_CLASSES},
        {name for name, text in texts.items() if "{document}" in text or _INPUT.search(text)},
    ):
        candidates = [name for name in candidates if name in kept] or candidates
    return candidates
