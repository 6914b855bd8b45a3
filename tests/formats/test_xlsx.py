import pytest

import postag
from postag.errors import InputError, OutputError
from postag.taggers.streaming import Tagging

openpyxl = pytest.importorskip("openpyxl")


def test_a_new_workbook_holds_text_and_no_formula(tmp_path):
    sentences = [[("=1+1", "SYM"), ("007", "NUM"), ("café", None)], [("TRUE", "X")]]
    postag.write_corpus(sentences, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert list(postag.read_corpus(tmp_path / "a.xlsx")) == sentences


def test_tagging_a_workbook_keeps_its_numbers_formulas_styles_and_sheets(tmp_path, toy):
    book = openpyxl.Workbook()
    rows = [
        ["Field notes"],
        [],
        ["Word", "count", "tag"],
        ["the", 1.5],
        ["dog", "=B4*2"],
        [],
        [12, True],
    ]
    for row in rows:
        book.active.append(row)
    book.active["A4"].font = openpyxl.styles.Font(bold=True)
    book.active.merge_cells("C4:C5")
    book.create_sheet("More")["A2"] = "kept"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="only the first sheet is read, and not 'More'"):
        Tagging(postag.train("most-frequent", toy)).files(tmp_path / "a.xlsx", tmp_path / "b.xlsx")
    result = openpyxl.load_workbook(tmp_path / "b.xlsx")
    expected = [("Word", "count", "tag"), ("the", 1.5, "D"), ("dog", "=B4*2", "N"), (None,) * 3]
    assert list(result.active.values)[2:] == [*expected, (12, True, "D")]
    assert (result.active["A4"].font.bold, result["More"]["A2"].value) == (True, "kept")


def test_what_a_workbook_cannot_be_or_hold_is_named(tmp_path):
    with pytest.raises(OutputError, match=r"cannot hold the character '\\x1b'"):
        postag.write_corpus([[("\x1b", "X")]], tmp_path / "a.xlsx")
    (tmp_path / "a.xlsx").write_text("word,tag\n")
    with pytest.raises(InputError, match=r"a\.xlsx: this is no \.xlsx workbook"):
        postag.read_corpus(tmp_path / "a.xlsx")
