import gzip
import zipfile

import pytest

from skillsearch.errors import SkillsearchError
from skillsearch.sources import decoding
from skillsearch.sources.decoding import check_zip, read_lines, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Café", "C++\nC#\n.NET\n", "“Cook” – it’s 50 €", "Bäcker\r\n"])
def test_text_is_the_same_in_every_usual_encoding(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert read_text(tmp_path / "a.txt") == read_text(tmp_path / "a.txt.gz") == text


def test_lines_are_stripped_and_blank_ones_dropped(tmp_path):
    (tmp_path / "a").write_bytes(b" SQL \r\n\r\nPython\rGo")
    assert read_lines(tmp_path / "a") == ["SQL", "Python", "Go"]


@pytest.mark.parametrize("offset", range(3))
def test_a_character_across_the_end_of_the_sample_is_still_utf8(tmp_path, monkeypatch, offset):
    monkeypatch.setattr(decoding, "_SAMPLE_BYTES", 100)
    text = "x" * (97 + offset) + "€ and more"
    (tmp_path / "a").write_text(text, encoding="utf-8")
    assert read_text(tmp_path / "a") == text


def test_a_damaged_byte_costs_one_character(tmp_path):
    (tmp_path / "a").write_bytes("“Café”".encode() + b"\xff!")
    assert read_text(tmp_path / "a") == "“Café”\ufffd!"


def test_a_cut_gzip_file_is_named(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"some text" * 100)[:-10])
    with pytest.raises(SkillsearchError, match=r"a\.gz is not a whole gzip file"):
        read_text(tmp_path / "a.gz")


def test_a_gzip_bomb_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 10_000_000) * 30)
    with pytest.raises(SkillsearchError, match="more than the limit of 250 MB"):
        read_text(tmp_path / "a.gz")


def test_a_zip_is_refused_by_the_size_it_declares(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "x")
        archive.infolist()[0].file_size = 2 * decoding.MAX_EXPANDED_BYTES
    with pytest.raises(SkillsearchError, match="more than the limit of 1,000 MB"):
        check_zip(tmp_path / "a.xlsx")
