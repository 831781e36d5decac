import csv
import io
import json
import os
import sys

import pytest

from boundcheck import InputError
from boundcheck.report.export import as_csv, as_json
from boundcheck.report.extras import import_extra
from boundcheck.report.whole_files import write_file


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(28, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    (tmp_path / "report").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_file(tmp_path / "report", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("report", "old")]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_link_and_the_permissions_stay(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", "ℓ")
    assert (tmp_path / "real").read_bytes() == "ℓ".encode() and (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_text_stays_text_in_csv_and_numbers_stay_numbers():
    cells = ["=1+1", "@home", "+x", "-x + 1", "-1.5e-7", "-1/3", 'a, "b"']
    assert next(csv.reader(io.StringIO(as_csv([cells])))) == ["'=1+1", "'@home", "'+x", "'-x + 1", *cells[4:]]


def test_json_is_strict_ascii():
    text = as_json({"ratio": float("inf"), "name": "ℓ"})
    assert text.isascii() and json.loads(text, parse_constant=pytest.fail) == {"format": 1, "ratio": "inf", "name": "ℓ"}


def test_a_missing_extra_gives_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "dask\[distributed\]"'):
        import_extra("distributed", extra="cluster", purpose="--scheduler")
