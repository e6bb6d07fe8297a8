import csv
import gzip
import json
import zipfile

import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook
from sqlalchemy import select

from skillsearch.store import Store
from skillsearch.store.annotations import skills

SQL = "You write SQL every day."


@pytest.fixture
def annotate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def annotate(*arguments, exit_code=0, **keywords):
        result = cli("annotate", *map(str, arguments), **keywords)
        assert result.exit_code == exit_code, result.stderr
        return result

    return annotate


def write_csv(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def read_back(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_row_gets_one_result_in_order(annotate, jobs, tmp_path):
    result = annotate(jobs, "-o", "out.jsonl")
    rows = lines((tmp_path / "out.jsonl").read_text())
    assert [(row["row"], row["id"]) for row in rows] == [(n + 1, f"{n:03}") for n in range(150)]
    assert {n: row["status"] for n, row in enumerate(rows) if row["status"] != "ok"} == {
        5: "empty",
        70: "error",
    }
    assert "Line 72" in rows[70]["error"]
    assert rows[0]["input"] == {
        "title": "Data engineer",
        "description": "You write SQL and Python.",
    }
    assert result.stdout == ""
    assert "title = title, description = description, id = id" in result.stderr
    assert "148 ok, 1 empty, 1 error" in result.stderr
    assert not (tmp_path / "out.jsonl.partial").exists()


def test_a_posting_gets_what_query_gives_in_any_position(annotate, engine, jobs):
    rows = lines(annotate(jobs, "-o", "-").stdout)
    for row in (rows[0], rows[63], rows[64], rows[149]):
        alone = engine.query(**row["input"], top=0)
        assert alone.skills
        scores = {skill["id"]: skill["score"] for skill in row["skills"]}
        assert scores == pytest.approx({s.id: s.score for s in alone.skills}, abs=0.001)


def test_rows_are_numbered_across_files_folders_and_stdin(annotate, tmp_path):
    write_csv(tmp_path / "a.csv", ["Job Title"], ["Chef"])
    (tmp_path / "ads").mkdir()
    (tmp_path / "ads" / "one.md").write_text(SQL)
    (tmp_path / "ads" / "two.json").write_text('{"id": 2, "title": "Nurse"}')
    (tmp_path / "ad.txt").write_text(f"Requirements\n{SQL}")
    piped = gzip.compress(b'{"job_id": "x", "title": "Clerk"}\n')
    rows = lines(annotate("a.csv", "ads", "ad.txt", "-", "-o", "-", input=piped).stdout)
    assert [(row["row"], row["id"]) for row in rows] == [
        (1, None), (2, "one.md"), (3, "2"), (4, "ad.txt"), (5, "x"),
    ]  # fmt: skip
    assert {row["status"] for row in rows} == {"ok"}


def test_columns_and_selection_by_option(annotate, tmp_path):
    write_csv(tmp_path / "a.csv", ["ref", "intro", "body"], ["007", "Hello.", SQL])
    assert "found: ref, intro, body" in annotate("a.csv", "-o", "out.csv", exit_code=1).stderr
    assert [path.name for path in tmp_path.glob("out*")] == []
    options = ["--id-column", "ref", "--text-column", "intro", "--text-column", "body"]
    (row,) = lines(annotate("a.csv", "-o", "-", *options, "--kind", "stated", "-k", 1).stdout)
    (skill,) = row["skills"]
    evidence = skill["evidence"][0]
    assert row["id"] == "007"
    assert f"Hello.\n\n{SQL}"[evidence["start"] : evidence["end"]] == evidence["text"]


def test_rows_that_hold_no_usable_text_are_errors(annotate, tmp_path):
    rows = [{"description": "x " * 100_001}, {"description": {"a": 1}}, {"description": SQL}]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    long, nested, good = lines(annotate("a.json", "-o", "-").stdout)
    assert "200,000" in long["error"]
    assert "object" in nested["error"]
    assert good["status"] == "ok"


def test_a_fault_in_the_engine_costs_one_row(annotate, tmp_path, monkeypatch):
    def faulty(text):
        return text.encode("ascii").decode()

    monkeypatch.setattr("skillsearch.postings.plain_text", faulty)
    write_csv(tmp_path / "a.csv", ["title"], ["Chef"], ["Café"], ["Nurse"])
    rows = lines(annotate("a.csv", "-o", "-").stdout)
    assert [row["status"] for row in rows] == ["ok", "error", "ok"]
    assert "UnicodeEncodeError" in rows[1]["error"]


def test_the_summary_says_what_rows_were_warned_of(annotate, tmp_path):
    write_csv(tmp_path / "a.csv", ["title"], ["Chef"], ["Caf\ufffd manager"])
    assert "1 row: Some characters could not be decoded" in annotate("a.csv", "-o", "-").stderr


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_table_keeps_the_users_columns(annotate, tmp_path, suffix):
    rows = [{"job_id": "007", "text": SQL, "status": "open"}, {"job_id": "8", "tags": ["é"]}]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    annotate("a.json", "-o", f"out{suffix}")
    first, second = read_back(tmp_path / f"out{suffix}")
    assert (first["id"], first["job_id"], first["text"]) == ("007", "007", SQL)
    assert (first["status"], first["input_status"]) == ("ok", "open")
    assert "SQL" in first["skills"]
    assert (second["status"], second["tags"]) == ("empty", '["é"]')


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_long_has_a_row_a_skill_and_loses_no_posting(annotate, tmp_path, suffix):
    write_csv(tmp_path / "a.csv", ["id", "description"], ["a", "Use SQL and Python."], ["b", ""])
    wide, _ = lines(annotate("a.csv", "-o", "-").stdout)
    output = tmp_path / f"out{suffix}"
    annotate("a.csv", "-o", output, "--long")
    *ranked, empty = lines(output.read_text()) if suffix == ".jsonl" else read_back(output)
    assert len(ranked) >= 2
    assert [(row["skill_id"], float(row["score"])) for row in ranked] == [
        (skill["id"], skill["score"]) for skill in wide["skills"]
    ]
    assert (empty["id"], empty["status"]) == ("b", "empty")


def test_text_never_becomes_a_formula(annotate, tmp_path):
    header, cells = (
        ["title", "=head", "b", "c", "d"],
        ["=1+1", " @SUM(A1)", "-2+3", "{=A1}", "-5.5"],
    )
    write_csv(tmp_path / "a.csv", header, cells)
    annotate("a.csv", "-o", "out.csv")
    (row,) = read_back(tmp_path / "out.csv")
    written = [row[name] for name in ("title", "'=head", "b", "d")]
    assert written == ["'=1+1", "' @SUM(A1)", "'-2+3", "-5.5"]
    annotate("a.csv", "-o", "out.xlsx")
    (row,) = read_back(tmp_path / "out.xlsx")
    assert [row[name] for name in header] == cells
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


def test_a_workbook_says_what_it_cuts_and_continues_on_a_new_sheet(annotate, tmp_path, monkeypatch):
    monkeypatch.setattr("skillsearch.batch.writers._SHEET_ROWS", 2)
    write_csv(tmp_path / "a.csv", ["title", "note"], ["Chef", "x" * 40_000], ["Nurse", "<r>&</r>"])
    assert "cut to Excel's limit" in annotate("a.csv", "-o", "out.xlsx").stderr
    header, row = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(1).to_python()
    assert row[header.index("note")] == "<r>&</r>"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_file_with_no_rows_gives_a_table_with_no_rows(annotate, tmp_path, suffix):
    write_csv(tmp_path / "a.csv", ["title"])
    annotate("a.csv", "-o", f"out{suffix}")
    assert read_back(tmp_path / f"out{suffix}") == []


def test_the_input_is_never_overwritten(annotate, jobs, tmp_path):
    before = jobs.read_bytes()
    (tmp_path / "link.csv").symlink_to(jobs)
    (tmp_path / "hard.csv").hardlink_to(jobs)
    for source, output in [
        (jobs, "./jobs.csv"),
        (jobs, "link.csv"),
        (jobs, "hard.csv"),
        (".", jobs),
        (jobs, jobs.as_uri()),
        (jobs.as_uri(), jobs),
    ]:
        assert "the input" in annotate(source, "-o", output, exit_code=1).stderr
    assert jobs.read_bytes() == before


def test_mistakes_are_named_before_any_work(annotate, jobs, tmp_path):
    assert ".parquet" in annotate(jobs, "-o", "out.doc", exit_code=2).stderr
    assert "typo.csv" in annotate(jobs, "typo.csv", "-o", "out.csv", exit_code=1).stderr
    assert list(tmp_path.glob("out*")) == []


def test_the_sample_exports_need_no_options(annotate, data):
    exports = sorted((data / "exports").iterdir())
    rows = lines(annotate(*exports, "-o", "-").stdout)
    assert len(rows) == 41
    assert all(row["status"] == "ok" and row["skills"] for row in rows)


def test_the_store_gets_what_a_file_does(annotate, jobs, home):
    expected = lines(annotate(jobs, "-o", "-").stdout)
    annotate(jobs, "-o", "store:march")
    query = select(skills.c.posting, skills.c.skill_id, skills.c.score).filter_by(run="march")
    with Store() as store, store.transaction() as connection:
        stored = connection.execute(query.order_by("posting", "rank")).all()
    assert stored == [(r["row"], s["id"], s["score"]) for r in expected for s in r["skills"]]
