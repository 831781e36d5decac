import io
import random
import tracemalloc
import warnings
from fractions import Fraction

import numpy as np
import pytest

from boundcheck.measuring.arrays import as_numbers
from boundcheck.measuring.files.datafiles import load_array
from boundcheck.measuring.files.headers import DataNote
from boundcheck.terms import InputError

ROWS = [[1.5, -2.0], [0.25, 3000.0], [4.0, 5.0]]
PLAIN = "1.5,-2\n0.25,3000\n4,5\n"


@pytest.fixture
def load(tmp_path):
    def loaded(content):
        (tmp_path / "points").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_array(tmp_path / "points")

    return loaded


def saved(array, save=np.save, **options):
    file = io.BytesIO()
    save(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.strip().replace("\n", "\r"),
        "\ufeffx,y\r\n" + PLAIN.replace("\n", "\r\n"),
        "My points, measured in 2024\n\nx,y\n" + PLAIN,
        "My points\n" + PLAIN,
        "Samples,3\nx,y\n" + PLAIN,
        '"length\n(cm)","mass, dry"\n' + PLAIN,
        "Größe;Höhe\n1,5;-2\n;\n0,25;3.000\n4;5;;\n".encode("cp1252"),
        "Messung;;\n;;\n;x;y\n;1,5;\u22122\n;0,25;3\u00a0000,0\n;4;5\n",
        "sep=;\n1,5;-2\n0,25;3000\n4;5\n",
        "x\ty\n1,5\t-2\n0,25\t3000\n4\t5\n".encode("utf-16"),
        "1.5;-2\n0.25;3e3\n4;+5\n",
        '"1,5","-2"\n"0,25","3000"\n"4","5"\n',
        'x,y\n1.5,-2\n.25,"3,000"\n4.,5\n',
        "  1.5   -2\n 0.25\t 3.0D+03\n\n4 5 \n",
        "1,5 -2\n0,25 3000\n4 5\n",
        "1.5, -2\n0.25,\t3000\n4 , 5\n",
        ",x,y\n7,1.5,-2\n8,0.25,3000\n3,4,5\n",
        ",0,1\n0,1.5,-2\n1,0.25,3000\n2,4,5\n",
        '"","x","y"\n"a",1.5,-2\n"b",0.25,3000\n"c",4,5\n',
        saved(ROWS, np.savetxt, header="x y", footer="end"),
        " x y\n7 1.5 -2\n8 0.25 3000\n3 4 5\n",
        " 0 1\n0 1.5 -2\n1 0.25 3000\n2 4 5\n",
        "x,y\n0,1.5,-2\n1,0.25,3000\n2,4,5\n",
        "########\n#rows,3\n#X,Y\n" + PLAIN + "#7,8\n",
        "длина;вес\n1,5;-2\n0,25;3000\n4;5\n".encode("cp1251"),
        "é;ü\n1,5;-2\n0,25;3\u00a0000\n4;5\n".encode("cp1252"),
        PLAIN.encode("utf-32"),
        PLAIN.encode("utf-16-le"),
        PLAIN.encode("utf-16-be"),
        saved(np.array(list(map(tuple, ROWS)), dtype=[("x", "f4"), ("y", "f4")])),
        saved(ROWS),
        saved(np.asfortranarray(ROWS, dtype=">f4")),
    ],
)
def test_files_as_people_save_them(content, load):
    with warnings.catch_warnings(action="error"):
        assert load(content).tolist() == ROWS


@pytest.mark.parametrize(
    "content, rows",
    [
        ("sep=;\nx\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("####\n# one column\n####\n3\n4\n", [[3], [4]]),
        ("x\ty\n" + "1,250\t2\n" * 30_000 + "0,5\t1\n", [[1.25, 2]] * 30_000 + [[0.5, 1]]),
        ("x\n1.5\n2\n", [[1.5], [2]]),
        ("1,234;2,500\n", [[1.234, 2.5]]),
        ("1.234,2.500\n", [[1.234, 2.5]]),
        (",y\n0.5,1\n0.7,2\n", [[0.5, 1], [0.7, 2]]),
        ("1/3,12345678901234567891\n", [[Fraction(1, 3), 12345678901234567891]]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_close_calls(content, rows, load):
    assert load(content).tolist() == rows


@pytest.mark.parametrize(
    "content, message",
    [
        ("x,y\n1,2\n\n3,nan\n", r"line 4, column 2 \('y'\): 'nan' is missing"),
        ("nan,nan\n1,2\n", "line 1, column 1"),
        (",0\n1,2\n3,3\n", "line 1, column 1: the cell is missing"),
        ("1,2\n#N/A,4\n5,6\n", "line 2, column 1"),
        ("1,,3\n4,5,6\n", "line 1, column 2"),
        ("1,2\n3\n5,6\n", "line 2 has 1 cell"),
        ("1\n3,4\n5,6\n", "line 1 has 1 cell"),
        ("1,2\n3,4\n5,6,7\n", "line 3 has 3 cells"),
        ("x,name\n1,ash\n2,elm\n", r"line 2, column 2 \('name'\): 'ash' is not a number"),
        ("ash,1,2\nelm,3,4\n", "line 1, column 1"),
        ("1,2o\n3,4\n", "line 1, column 2"),
        ("x,y\nash,1,2\n3,4\n5,6\n", "line 2"),
        ("x,y\n1,2\ntotal,2\n", "line 3, column 1"),
        ("x,y\n1,2\nx,y\n3,4\n", "line 3, column 1"),
        ("1,5;2\n2.5;3\n", "line 1, column 1.*decimal comma, but '2.5' on line 2"),
        ("1.234;950\n", "grouped thousands"),
        ("1,234\t950\n", "grouped thousands"),
        ("x,y\n1,5,2,5\n", "header above it names 2"),
        ("x\n1,05\n2,5\n", "decimal comma"),
        ("0,1\n0.5,1.5\n", "column numbers that pandas writes"),
        ("1e999,1\n", "beyond the range"),
        ("weight\n7,5\n8,25\n", "line 2 looks like one number with a decimal comma"),
        ("u;v\n5;6\n#WERT!;7\n", "line 3, column 1"),
        ("#N/D\t7\n5\t6\n8\t9\n", "line 1, column 1"),
        ("u,v\n5,6\n###,###\n8,9\n", "line 3, column 1"),
        ("u\n5\n#####\n8\n", "line 3, column 1"),
        ("u;v\n5;6\n#NV;\n8;9\n", "line 3"),
        ("x,y\n", "no row of numbers"),
        ("", "it is empty"),
        (b"\x01\x02\x00\x00\xff", "neither text nor"),
        (saved(ROWS, np.savez), "zip archive"),
        (saved(np.array([[{}]]), allow_pickle=True), "pickled"),
        (saved(ROWS)[:-5], "truncated"),
        (saved(ROWS).replace(b"(3, 2), }" + b" " * 12, b"(3000000, 2000000), }"), "limit"),
        (saved([[1, np.nan]]), "row 0, column 1 is NaN"),
        (saved([1, 2]), "must be a table"),
        (saved([["a"]]), "is the text"),
    ],
)
def test_refusals_name_the_place(content, message, load):
    with pytest.raises(InputError, match=message):
        load(content)


def test_paths_that_are_no_file(tmp_path):
    for path in (tmp_path, tmp_path / "missing.csv", "a\0b"):
        with pytest.raises(InputError, match="cannot be read"):
            load_array(path)


@pytest.mark.filterwarnings("ignore")
def test_damaged_files_give_only_input_errors(load):
    rng, outcomes = random.Random(0), set()
    for _ in range(600):
        content = bytearray(rng.choice([saved(ROWS), b'title\n"x";"y"\n1,5;2\n3;4\n', b",0,1\n0,1.5,2\n", PLAIN.encode()]))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(content) + 1)
            content[start : start + rng.randint(0, 3)] = bytes(
                rng.choices(b"\"',;\t\n\r #-.e/019(){}\x00\xff", k=rng.randint(0, 2))
            )
        try:
            outcomes.add(load(bytes(content)).ndim)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {2, "refused"}


@pytest.mark.parametrize(
    "content, rows, note",
    [
        ("My points\n2,0\n1,2\n", [[2, 0], [1, 2]], "decimal comma"),
        ("0,1,2\n7,8,9\n", [[0, 1, 2], [7, 8, 9]], "pandas"),
        ("0\n2.5\n", [[0], [2.5]], "pandas"),
        ('"x" "y"\n"1" 1.5 -2\n"2" 0.25 3000\n"3" 4 5\n', ROWS, "left out"),
        ("x y\n0 5 6\n1 7 8\n2 9 9\n", [[5, 6], [7, 8], [9, 9]], "left out"),
    ],
)
def test_what_cannot_be_told_gets_a_note(content, rows, note, load):
    with pytest.warns(DataNote, match=note):
        assert load(content).tolist() == rows


@pytest.mark.parametrize("kind", ["text", "float32"])
def test_memory_goes_with_the_size_of_the_array(kind, load):
    rows = 100_000
    content = b"x,y\n" + b"0.1,25\n" * rows if kind == "text" else saved(np.tile(np.float32([0.1, 25]), (rows, 1)))
    tracemalloc.start()
    try:
        floats = as_numbers(load(content)).floats
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert floats.shape == (rows, 2) and (floats == [0.1, 25]).all()
    assert peak < 4 * floats.nbytes + 12e6
