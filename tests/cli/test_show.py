import json

from tests.sources.esco_release import BAKE, BAKER, FOOD, KNEAD, SQL


def shown(cli, *arguments):
    return json.loads(cli("show", *arguments, "--format", "json").stdout)


def test_a_skill_has_all_that_is_known_of_it(cli, esco):
    assert shown(cli, "bake bread") == {
        "kind": "skill",
        "index": "esco",
        "id": BAKE,
        "label": "bake bread",
        "aliases": ["make loaves", "bread baking"],
        "definition": 'Turns dough, hot, into "loaves".',
        "type": "skill/competence",
        "reuse": "sector-specific",
        "collections": [],
        "path": ["handling", "making food"],
        "broader": [{"id": FOOD, "label": "making food"}],
        "narrower": [{"id": KNEAD, "label": "knead dough"}],
        "essential_for": [{"id": BAKER, "label": "baker"}],
        "optional_for": [],
        "postings": 0,
        "written_definitions": [
            {
                "subject": BAKE,
                "text": "Makes loaves.",
                "model": "tiny",
                "prompt": "plain",
                "seed": None,
            }
        ],
    }
    assert shown(cli, BAKE) == shown(cli, "Make  LOAVES") == shown(cli, "bake bread")
    assert shown(cli, SQL)["collections"] == ["digital", "green"]


def test_an_occupation_and_a_group_as_tables(cli, esco):
    def rows(name):
        return {" ".join(line.split()) for line in cli("show", name).stdout.splitlines()}

    assert rows("bread maker") >= {
        "Occupation baker",
        "ISCO 7512",
        "Hierarchy Food crafts",
        "Essential bake bread",
        "Optional knead dough",
        "Written definitions Works at an oven. (imported)",
    }
    assert rows("making food") >= {"Group making food", "Code S6.1", "Narrower bake bread"}


def test_an_index_by_name_by_path_or_by_default(cli, esco, home):
    entry = shown(cli, "esco")
    assert entry == shown(cli) == shown(cli, home / "indexes" / "esco") == shown(cli, "-i", "esco")
    assert (entry["kind"], entry["counts"]["skills"], len(entry["sources"])) == ("index", 3, 2)
    assert "classification-en.zip" in cli("show", "esco").stdout


def test_a_label_beats_an_alias_and_with_i_an_index(cli, tmp_path):
    (tmp_path / "own.csv").write_text("id,label,aliases\n1,cooking,starter\n2,starter,\n")
    (tmp_path / "jobs.csv").write_text("title,skills\nCook,cooking\nChef,cooking\n")
    cli("build", "own", "--from", tmp_path / "own.csv", "--postings", tmp_path / "jobs.csv")
    assert shown(cli, "starter")["kind"] == "index"
    assert shown(cli, "starter", "-i", "own")["id"] == "2"
    assert "the skill cooking (1)" in cli("show", "starter", "-i", "own").stderr
    assert shown(cli, "cooking", "-i", "own")["postings"] == 2


def test_an_unknown_name_gets_near_ones(cli):
    assert "Near names: 'Kubernetes'" in cli("show", "kubernets").stderr
    assert "'wound care'" in cli("show", "wound").stderr
