import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor import SartorError
from sartor.files import claimed, replacing
from sartor.journal import Journal
from sartor.spreadsheet import read_rows
from sartor.work import for_each

COLUMNS = {"person": ("person",), "garment": ("garment", "product photo")}


@given(cut=st.integers(0, 60))
def test_a_journal_cut_anywhere_keeps_its_whole_lines_and_goes_on(tmp_path_factory, cut):
    path = tmp_path_factory.mktemp("journal") / "lines.jsonl"
    for key in "abc":
        Journal(path).add({"id": key, "n": 1})
    path.write_bytes(whole := path.read_bytes()[:cut])
    Journal(path).add({"id": "z"})
    assert list(Journal(path)) == [*"abc"[: whole.count(b"}")], "z"]


def test_the_later_entry_counts_and_keeping_drops_the_rest(tmp_path):
    journal = Journal(tmp_path / "lines.jsonl")
    for key, number in (("a", 1), ("b", 2), ("c", 3), ("a", 4)):
        journal.add({"id": key, "n": number})
    journal.keep("cxa")
    assert journal.path.read_text() == '{"id": "c", "n": 3}\n{"id": "a", "n": 4}\n'


def test_a_reader_follows_when_another_run_rewrites_the_file(tmp_path):
    writer = Journal(tmp_path / "lines.jsonl")
    for key in ("a", "b", "longer"):
        writer.add({"id": key})
    reader = Journal(writer.path)
    writer.keep(["longer", "a"])
    assert (reader["a"], reader.get("b")) == ({"id": "a"}, None)


def test_a_damaged_line_is_named(tmp_path):
    (path := tmp_path / "lines.jsonl").write_text('{"id": "a"}\noops\n{"id": "b"}\n')
    with pytest.raises(SartorError, match="Line 2"):
        Journal(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")
    with pytest.raises(SartorError, match="No space"), replacing(path) as draft:
        draft.write_text("new")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_refused_if_it_is_in_use_or_holds_other_files(tmp_path):
    with claimed(tmp_path, "mark"), pytest.raises(SartorError, match="Another Sartor"), claimed(tmp_path, "mark"):
        pass
    (tmp_path / "index.html").touch()
    with pytest.raises(SartorError, match="other files"), claimed(tmp_path, "mark"):
        pass


def test_after_an_error_no_more_work_starts():
    started = []
    with pytest.raises(ZeroDivisionError):
        for_each(lambda item: started.append(item) or 1 / (item - 3), range(100), "", 1)
    assert started == [0, 1, 2, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, encoding, delimiter):
    text = io.StringIO()
    rows = [["Spring, 2026"], [], ["No", " PERSON ", "Product_Photo"], ["1", "Zoë, front.jpg", "a;b.jpg"], ["", "", ""]]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (path := tmp_path / "pairs.csv").write_bytes(text.getvalue().encode(encoding))
    assert read_rows(path, COLUMNS, COLUMNS) == {4: {"person": "Zoë, front.jpg", "garment": "a;b.jpg"}}


@pytest.mark.parametrize(
    ("text", "told"), [("a,b\n1,2", "header row"), ("person,garment,Product photo", "two columns")]
)
def test_a_csv_with_unclear_columns_is_refused(tmp_path, text, told):
    (path := tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(SartorError, match=told):
        read_rows(path, COLUMNS, COLUMNS)
