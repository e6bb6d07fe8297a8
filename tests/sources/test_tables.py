import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.errors import SkillsearchError
from skillsearch.sources.columns import POSTING_COLUMNS
from skillsearch.sources.tables import BadRow, read_table

ROWS = [
    {"id": "007", "title": "Café manager", "description": 'Order stock; plan "rotas",\nhire.'},
    {"id": "8", "title": "Nurse", "description": "Care for patients"},
]
GRID = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def delimited(grid=GRID, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(grid)
    return text.getvalue()


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_table(path, expect=POSTING_COLUMNS, **options).rows)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, grid in sheets.items():
            sheet = book.add_worksheet(name)
            for line, cells in enumerate(grid):
                sheet.write_row(line, 0, cells)
    return path


SAVED = {
    "clean.csv": delimited(lineterminator="\n"),
    "semicolons.csv": delimited(delimiter=";").encode("cp1252"),
    "excel.csv": "\ufeffsep=;\r\n" + delimited(delimiter=";"),
    "unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "no-suffix": delimited(delimiter="\t"),
    "titled.csv": delimited([["Description"], ["Exported", "today"], [], *GRID, ["", "", ""]]),
    "padded.csv": delimited([["", *cells, ""] for cells in GRID]),
    "UPPER.CSV.GZ": gzip.compress(delimited().encode()),
    "array.json": json.dumps(ROWS, indent=1),
    "array.jsonl": json.dumps(ROWS, indent=1),
    "keyed.json": json.dumps({"title": "Export", "facets": [{"id": 1}], "jobs": ROWS}),
    "nested.json": json.dumps({"response": {"hits": ROWS}}),
    "lines.json": LINES,
    "lines.jsonl.gz": gzip.compress(f"\n{LINES}\n".encode()),
    "piped": LINES,
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    assert read(tmp_path / name, SAVED[name]) == ROWS


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text(), st.text('a,;|\t"\r\n ')), max_size=4), st.sampled_from(",;\t|")
)
def test_any_cell_survives(tmp_path_factory, cells, delimiter):
    grid = [GRID[0], *([str(n), *pair] for n, pair in enumerate(cells))]
    rows = read(
        tmp_path_factory.mktemp("csv") / "a.csv", "\ufeff" + delimited(grid, delimiter=delimiter)
    )
    assert [list(row.values()) for row in rows] == grid[1:]


def test_a_single_column_keeps_its_commas(tmp_path):
    assert read(tmp_path / "a.csv", "title\nManager, Sales\n") == [{"title": "Manager, Sales"}]


def test_spaces_after_commas_are_not_part_of_cells(tmp_path):
    assert read(tmp_path / "a.csv", 'id, "title"\n1, "a, b"\n') == [{"id": "1", "title": "a, b"}]


def test_repeated_and_unnamed_columns_are_kept(tmp_path):
    rows = read(tmp_path / "a.csv", ",title,note,note\n0,Chef,a,b\n")
    assert rows == [{"column 1": "0", "title": "Chef", "note": "a", "note (2)": "b"}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2,Chef,Cook,bake", "4 cells"),
        ('2,Chef,"Cook', "quote"),
        ('2,Chef,"Cook\nthe "best" food\ndaily"', "quote"),
        ("2,Chef," + "x" * 21_000_000, "over 10,000,000"),
    ],
    ids=["extra cell", "open quote", "stray quote", "huge"],
)
def test_a_bad_row_spares_the_rows_around_it(tmp_path, line, cause):
    text = f'id,title,description\n1,Nurse,Care\n{line}\n3,Clerk,File\n4,Pilot,"Fly, land"\n'
    first, bad, *rest = read(tmp_path / "a.csv", text)
    assert [row["id"] for row in (first, *rest)] == ["1", "3", "4"]
    assert bad.line == 3
    assert cause in bad.cause


def test_bad_json_lines_are_numbered(tmp_path):
    rows = read(tmp_path / "a.jsonl", '{"id": 1\n[1]\n' + "[" * 100_000 + "\n" + LINES)
    assert [row.line for row in rows if isinstance(row, BadRow)] == [1, 2, 3]
    assert rows[3:] == ROWS


def test_json_as_scrapers_write_it(tmp_path):
    rows = read(tmp_path / "a.jsonl", r'{"title": "Chef \ud83d\ude00 \ud83d", "pay": NaN}')
    assert rows == [{"title": "Chef 😀 \ufffd", "pay": None}]


def test_one_object_is_not_mistaken_for_a_wrapper_of_its_lists(tmp_path):
    posting = ROWS[0] | {"offices": [{"id": 1, "name": "Oslo"}], "items": []}
    assert read(tmp_path / "a.json", json.dumps(posting, indent=1)) == [posting]


def test_only_the_job_postings_of_a_json_ld_graph_are_rows(tmp_path):
    posting = {"@type": "JobPosting", "title": "Chef"}
    graph = {"@graph": [{"@type": "WebPage", "description": "Jobs"}, posting]}
    assert read(tmp_path / "a.jsonld", json.dumps(graph)) == [posting]


def test_parquet_keeps_its_types(tmp_path):
    rows = [{"id": 7, "title": "Chef", "skills": ["cooking"]}]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == rows


def test_the_sheet_and_header_are_found_and_numbers_read_as_typed(tmp_path):
    jobs = [["Vacancies"], [], GRID[0], GRID[1], [8, *GRID[2][1:]]]
    assert read(workbook(tmp_path / "a.xlsx", Notes=[["Title", "Q3"]], Empty=[], Jobs=jobs)) == ROWS


def test_sheets_that_fit_equally_need_a_name(tmp_path):
    path = workbook(tmp_path / "a.xlsx", North=GRID[:2], South=[GRID[0], GRID[2]])
    assert read(path, sheet="south") == ROWS[1:]
    for sheet in (None, "East"):
        with pytest.raises(SkillsearchError, match=r"North, South.*--sheet"):
            read(path, sheet=sheet)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'[{"title": "Chef"},', "not valid JSON"),
        ("a.xlsx", b"title\nChef", "as a workbook"),
        ("a.parquet", b"title\nChef", "as Parquet"),
        ("a.zip", b"PK\x03\x04\x14\x00", "not text"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(SkillsearchError, match=f"{name}.*{message}"):
        read(tmp_path / name, content)


def test_two_open_quotes_are_two_bad_rows(tmp_path):
    *bad, good = read(tmp_path / "a.csv", 'id,title\n1,"Chef\n2,"Cook\n3,Clerk\n')
    assert [row.cells for row in bad] == [{"id": "1"}, {"id": "2"}]
    assert good == {"id": "3", "title": "Clerk"}
