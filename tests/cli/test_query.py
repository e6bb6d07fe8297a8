import csv
import io
import json

TEXT = "You will write SQL and Python."


def test_json_is_the_engines_result(cli, engine):
    printed = cli("query", "data analyst", "-d", TEXT, "--format", "json")
    assert json.loads(printed.stdout) == engine.query("data analyst", TEXT).to_dict()
    assert (printed.exit_code, printed.stderr) == (0, "")


def test_csv_has_the_same_skills(cli, engine):
    printed = cli("query", "data analyst", "-d", TEXT, "--format", "csv").stdout
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(printed))}
    assert [(id_, float(row["score"]), row["kind"]) for id_, row in rows.items()] == [
        (skill.id, skill.score, skill.kind) for skill in engine.query("data analyst", TEXT).skills
    ]
    assert (rows["sql"]["evidence"], rows["sql"]["index"]) == ("SQL", "starter")


def test_the_table_has_evidence_reasons_occupations_and_the_index(cli):
    printed = cli("query", "data analyst", "-d", TEXT).stdout
    stated, inferred = printed.split("Inferred")
    assert "“SQL”" in stated
    assert "Occupations  data analyst" in inferred
    assert "Index starter" in inferred


def test_a_description_comes_from_an_option_a_file_or_stdin(cli, tmp_path):
    (tmp_path / "job.txt").write_text(TEXT)
    expected = cli("query", "-d", TEXT).stdout
    assert cli("query", "-f", tmp_path / "job.txt").stdout == expected
    assert cli("query", "-f", "-", input=TEXT).stdout == expected


def test_options_select_skills(cli, tmp_path):
    def ids(*options):
        printed = cli("query", "data analyst", "-d", TEXT, "--format", "json", *options)
        return [skill["id"] for skill in json.loads(printed.stdout)["skills"]]

    (tmp_path / "only.txt").write_text("SQL\nwound care\n")
    assert ids("-k", 3) == ids()[:3]
    assert len(ids("--min-score", 0, "--top", 200)) == 200
    assert ids("--only", tmp_path / "only.txt", "--min-score", 0) == ["sql", "wound care"]
    assert "sql" in ids("--kind", "stated")
    assert "sql" not in ids("--kind", "inferred") + ids("--with", "SQL")


def test_the_index_is_the_option_else_the_variable_else_esco(cli, esco, monkeypatch):
    assert "Index esco" in cli("query", "baker").stdout
    monkeypatch.setenv("SKILLSEARCH_INDEX", "starter")
    assert "Index starter" in cli("query", "baker").stdout
    assert "Index esco" in cli("query", "baker", "-i", "esco").stdout
