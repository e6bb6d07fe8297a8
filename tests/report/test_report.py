import csv
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

ESCO = "http://data.europa.eu/esco/skill/"


def annotation(stated="", inferred="", job="cook", status="ok", index="own", **columns):
    skills = [
        {"id": ESCO + label, "label": label, "kind": kind}
        for kind, labels in (("stated", stated), ("inferred", inferred))
        for label in labels.split()
    ]
    result = {"status": status, "index": index, "build": "b1", "skills": skills}
    return result | {"occupations": [{"label": job, "isco": "5120"}], "input": columns}


@pytest.fixture
def run(cli, tmp_path):
    """Runs `report` on a file, or on annotations that it first writes to one."""

    def run(source, *options, output="report.html"):
        if isinstance(source, list):
            lines, source = source, tmp_path / "jobs.jsonl"
            source.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return cli("report", str(source), "-o", str(tmp_path / output), *options)

    return run


@pytest.fixture
def report(run, tmp_path):
    def report(source, *options):
        result = run(source, *options)
        assert result.exit_code == 0, result.stderr
        return LexborHTMLParser((tmp_path / "report.html").read_text(encoding="utf-8"))

    return report


def texts(page, selector):
    return [" ".join(node.text(separator=" ").split()) for node in page.css(selector)]


def test_stated_skills_are_counted_unless_others_are_asked_for(report):
    rows = [annotation("SQL Go", "Git"), annotation("SQL", "Git"), annotation(status="error")]
    page = report(rows)
    assert texts(page, "#top tr") == ["SQL 100% 2", "Go 50% 1"]
    assert "Rows left out: 1 in error." in texts(page, "header")[0]
    assert texts(report(rows, "--kind", "inferred"), "#top tr") == ["Git 100% 2"]
    assert len(texts(report(rows, "--kind", "all"), "#top tr")) == 3


def test_skills_by_occupation_and_by_column(report):
    rows = [
        annotation("SQL", job="analyst", City="Leeds", tags=["remote", "senior"]),
        annotation("Go", job="analyst", City=" leeds", tags=[{"name": "remote"}]),
        annotation("Go", City=""),
    ]
    page = report(rows, "--by", "city", "--by", "tags", "--by", "isco")
    assert texts(page, "#occupations h3") == ["analyst", "cook"]
    assert texts(page, ".by-column article") == [
        "Leeds 2 postings Go 50% SQL 50%",
        "remote 2 postings Go 50% SQL 50%",
        "senior 1 posting SQL 100%",
        "5120 3 postings Go 67% SQL 33%",
    ]
    assert "1 posting with no value" in texts(page, ".by-column")[0]


def test_dates_are_grouped_by_month_with_no_month_skipped(report):
    days = ["2023-12-01", "2023-12-31", "2024-02-10", "soon"]
    rows = [annotation("SQL" if n else "", posted=day) for n, day in enumerate(days)]
    page = report(rows, "--by", "posted")
    assert texts(page, ".months tr") == [
        "postings 2 0 1",
        "2023-12 2024-01 2024-02",
        "SQL 50% 100%",
    ]
    assert "1 posting with no date" in texts(page, ".by-column")[0]


def test_pairs_are_not_merely_the_commonest_skills(report):
    rows = [annotation(f"English {rest}") for rest in ["Go Git"] * 3 + ["Go"] + [""] * 4]
    assert texts(report(rows), "#pairs tr") == ["Go + Git 75% 3 postings 2.0× chance"]


def test_one_repeated_advert_does_not_fill_the_pairs(report):
    rows = [annotation("A B C D E F G H")] * 4 + [annotation("Go Git")] * 3 + [annotation("Go")]
    pairs = texts(report(rows), "#pairs th")
    assert sum("A" in pair for pair in pairs) == 2
    assert "Go + Git" in pairs


def test_a_reposted_advert_can_count_once(report):
    rows = [
        annotation("SQL", title="Analyst", description="Write SQL.", date="2024-01-01"),
        annotation("SQL", title="ANALYST", description="Write  SQL.\n", date="2024-02-01"),
        annotation("SQL", title="Analyst", description="Tune SQL."),
        annotation("SQL", title="Analyst", company="North"),
        annotation("SQL", title="Analyst", company="South"),
    ]
    assert texts(report(rows), "#top tr") == ["SQL 100% 5"]
    assert texts(report(rows, "--unique"), "#top tr") == ["SQL 100% 4"]


def test_digital_and_green_shares_come_from_the_index(report, run, cli, tmp_path):
    rows = [annotation("SQL Go"), annotation("SQL recycling"), annotation("baking"), annotation()]
    assert "digital and green shares are left out" in run(rows).stderr
    assert "has none of these skills" in run(rows, "-i", "starter").stderr
    (tmp_path / "esco").mkdir()
    tables = {
        "skills": "SQL Go recycling baking",
        "digitalSkillsCollection": "SQL Go",
        "greenSkillsCollection": "recycling",
    }
    for name, labels in tables.items():
        lines = "".join(f"Skill,{ESCO}{label},{label}\n" for label in labels.split())
        header = "conceptType,conceptUri,preferredLabel\n"
        (tmp_path / "esco" / f"{name}_en.csv").write_text(header + lines)
    assert cli("build", "own", "--from", str(tmp_path / "esco")).exit_code == 0
    assert texts(report(rows), ".dial") == [
        "50% of postings ask for a digital skill. 60% of all skills found are digital.",
        "25% of postings ask for a green skill. 20% of all skills found are green.",
    ]


def test_markup_stays_text_and_nothing_is_loaded(report):
    markup = '"><script>alert(1)</script><img/src=x>'
    row = annotation(markup, job=markup, index=markup, **{markup: markup})
    page = report([row, row], "--by", markup)
    assert not page.css("script, img, link, [src], [href]")
    for selector in "#top th", "#occupations h3", ".by-column h3", ".by-column h2 bdi":
        assert texts(page, selector) == [markup]


def test_escape_codes_in_a_column_stay_text_in_the_terminal(run):
    result = run([annotation(**{"[red]\x1b[2J": "x"})], "--by", "town")
    assert "(found: [red]\\x1b[2J)" in result.stderr


def test_a_corpus_with_no_skill_of_the_kind_says_so(report, run):
    rows = [annotation(inferred="Git", city="Leeds", posted="2024-01-31")]
    assert "--kind all counts the others too" in run(rows).stderr
    page = report(rows, "--by", "city", "--by", "posted")
    assert texts(page, "#top .card") == ["No skills were found."]


@pytest.mark.integration
def test_in_a_browser_it_fits_a_phone_and_opens_from_the_keyboard(page, report, tmp_path):
    long = "<b>" + "x" * 200
    rows = [annotation(f"SQL {long}", job=f"{long}{n}", date=f"2024-{n:02}") for n in range(1, 13)]
    report(rows, "--by", "date")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#top th").first.inner_text() == long
    assert page.locator("#occupations article:visible").count() == 9
    page.locator("summary").press("Enter")
    assert page.locator("#occupations article:visible").count() == 12
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_every_format_of_annotate_gives_the_same_report(report, run, cli, tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["title", "description", "status"],
                ["data engineer", "You will write SQL and Python.", "=open"],
                ["data engineer", "You will write SQL and Python.", "=open"],
                ["", "", "closed"],
                ["cook", "Free parking.", "closed"],
                ["data analyst", "Experience of SQL and Python is required.", "closed"],
            ]
        )
    reports = []
    for suffix in "jsonl", "csv", "parquet", "xlsx":
        for layout in [], ["--long"]:
            output = tmp_path / f"out{len(layout)}.{suffix}"
            assert (
                cli("annotate", str(tmp_path / "in.csv"), "-o", str(output), *layout).exit_code == 0
            )
            reports.append(
                texts(report(output, "--by", "status", "--unique"), "dl, section, footer")
            )
    assert "SQL 67% 2" in reports[0][1]
    assert all(other == reports[0] for other in reports)

    header, *lines = (tmp_path / "out1.csv").read_text().splitlines(keepends=True)
    (tmp_path / "sorted.csv").write_text("".join([header, *lines[1:], lines[0]]))
    assert "Sort it by the column 'row'" in run(tmp_path / "sorted.csv").stderr


def test_what_cannot_be_counted_is_refused_with_the_cause(run, tmp_path):
    cases = [
        ([{"title": "cook"}], [], "does not hold annotations"),
        ([annotation(status="empty")], [], "nothing to count"),
        ([annotation(), "cut off"], [], "Line 2"),
        ([annotation(), annotation() | {"skills": 3}], [], "Posting 2"),
        ([annotation(), annotation(index="mcf")], [], "mix the indexes own and mcf"),
        ([annotation(city="Leeds")], ["--by", "town"], "(found: city)"),
        ([annotation(pay={"min": 1})], ["--by", "pay"], "holds an object"),
        ([annotation(date="01/02/2024")], ["--by", "date"], "--date-order"),
    ]
    for rows, options, cause in cases:
        result = run(rows, *options)
        assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert not (tmp_path / "report.html").exists()
    assert run([annotation()], output="jobs.jsonl").exit_code == 2
