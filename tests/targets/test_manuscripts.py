import gzip
import io
import tarfile
import zipfile

import pytest

from boundcheck.targets import archives
from boundcheck.targets.manuscripts import find_manuscript
from boundcheck.terms import InputError
from boundcheck.tex.items import source
from boundcheck.tex.reader import read

MAIN = r"\documentclass{article}\begin{document}\input{part}\input{../macros}\input{../../private}\input{link}\end{document}"
PROJECT = {
    "src/paper.tex": MAIN,
    "src/part.tex": "% \\documentclass{article}\n\\[1\\]",
    "macros.tex": r"\[2\]",
    "src/figure.tex": r"\documentclass{standalone}\begin{document}\[0\]\end{document}",
    "__MACOSX/src/._paper.tex": MAIN,
}


def as_folder(root, files):
    for name, text in files.items():
        (root / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "project" / name).write_text(text)
    (root / "project/src").mkdir(exist_ok=True)
    (root / "project/src/link.tex").symlink_to(root / "private.tex")
    return root / "project"


def as_zip(root, files):
    with zipfile.ZipFile(root / "project.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | {"../private.tex": r"\[0\]"}).items():
            archive.writestr(name, text)
        link = zipfile.ZipInfo("src/link.tex")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "../../private.tex")
    return root / "project.zip"


def as_tar(root, files):
    with tarfile.open(root / "2401.00001v2", "w:gz") as archive:
        for name, text in (files | {"../private.tex": r"\[0\]"}).items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("src/link.tex")
        link.type, link.linkname = tarfile.SYMTYPE, "../../private.tex"
        archive.addfile(link)
    return root / "2401.00001v2"


def document_in(paper):
    manuscript = find_manuscript(paper)
    return read(manuscript.files, manuscript.main)


@pytest.mark.parametrize("pack", [as_folder, as_zip, as_tar])
def test_the_main_file_is_found_and_nothing_outside_is_read(tmp_path, pack):
    (tmp_path / "private.tex").write_text(r"\[0\]")
    paper = pack(tmp_path, PROJECT)
    before = set(tmp_path.rglob("*"))
    document = document_in(paper)
    assert [(display.file, source(display.tokens)) for display in document.displays] == [
        ("part.tex", "1"),
        ("../macros.tex", "2"),
    ]
    assert len(document.problems) == 2 and "outside" in document.problems[0].reason
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("pack", [as_folder, as_zip])
def test_the_candidates_are_named_in_a_form_that_works(tmp_path, pack):
    paper = pack(tmp_path, PROJECT | {"reply.tex": MAIN})
    with pytest.raises(InputError, match="several") as refusal:
        find_manuscript(paper)
    assert [find_manuscript(line.strip()).main for line in str(refusal.value).split("\n")[1:]] == ["reply.tex", "paper.tex"]


def test_a_file_called_main_or_listed_by_arxiv_wins(tmp_path):
    manuscript = find_manuscript(as_zip(tmp_path, {"main.tex": MAIN, "reply.tex": MAIN}))
    assert (manuscript.main, manuscript.rivals) == ("main.tex", ("reply.tex",))
    listing = '{"sources": [{"filename": "a.tex", "usage": "ignore"}, {"usage": "toplevel", "filename": "b.tex"}]}'
    assert find_manuscript(as_tar(tmp_path, {"a.tex": MAIN, "b.tex": MAIN, "00README.json": listing})).main == "b.tex"


def test_one_compressed_file_is_a_paper(tmp_path):
    (tmp_path / "2401.00001.gz").write_bytes(gzip.compress(rb"\[1\]"))
    assert [display.file for display in document_in(tmp_path / "2401.00001.gz").displays] == ["2401.00001.tex"]


def test_a_main_file_may_reach_only_sources_outside_its_folder(tmp_path):
    (tmp_path / "key").write_text(r"\[0\]")
    folder = as_folder(tmp_path, {"a.tex": r"\input{../key}\input{../own}", "../own.tex": r"\[1\]"})
    document = document_in(folder / "a.tex")
    assert [source(display.tokens) for display in document.displays] == ["1"] and len(document.problems) == 1


@pytest.mark.parametrize("pack", [as_zip, as_tar])
@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES", "MAX_FILE_BYTES"])
def test_sizes_past_a_limit_are_refused(tmp_path, monkeypatch, pack, limit):
    monkeypatch.setattr(archives, limit, {"MAX_MEMBERS": 3}.get(limit, 20_000))
    with pytest.raises(InputError, match="limit"):
        find_manuscript(pack(tmp_path, PROJECT | {"big.tex": " " * 30_000}))


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_a_damaged_archive_is_read_or_refused(tmp_path, pack):
    path = pack(tmp_path, PROJECT)
    whole, refused = path.read_bytes(), 0
    for place in range(4, len(whole), 7):
        for damaged in (whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]):
            path.write_bytes(damaged)
            try:
                find_manuscript(path)
            except InputError:
                refused += 1
    assert refused > 20


@pytest.mark.parametrize(("name", "words"), [("absent.tex", "not a file"), ("a.pdf", "not LaTeX"), (".", "no .tex file")])
def test_what_is_no_paper_is_refused(tmp_path, name, words):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.5")
    with pytest.raises(InputError, match=words):
        find_manuscript(tmp_path / name)
