"""A few invented concepts in the files and columns of ESCO's releases."""

import csv
import io
import zipfile

URI = "http://example.org/esco/"
BAKE, KNEAD, SQL, BAKER, ANALYST = (
    URI + name for name in ("skill/bake", "skill/knead", "skill/sql", "job/baker", "job/analyst")
)
FOOD, HANDS, CRAFTS = (URI + name for name in ("group/food", "group/hands", "isco/7512"))

_WORDING = "preferredLabel,altLabels,hiddenLabels,modifiedDate,definition,description"


def tables(version="1.1"):
    """Each table's header and rows. Two links dangle; 1.2 lists one skill twice."""
    skill, date = "KnowledgeSkillCompetence", "2020-01-01"
    skills = [
        (skill, SQL, "knowledge", "cross-sector", "SQL", "", "sequel", date, "Asks databases.", ""),
        (skill, BAKE, "skill/competence", "sector-specific", "bake bread",
         "make loaves\nBake Bread\nbread baking", "", date, "",
         'Turns dough,\nhot, into "loaves".'),
        (skill, KNEAD, "skill/competence", "sector-specific", "knead dough", "", "", date, "",
         "Works dough by hand."),
    ]  # fmt: skip
    links = [
        (BAKER, "essential", BAKE),
        (BAKER, "optional", KNEAD),
        (ANALYST, "essential", SQL),
        (URI + "job/gone", "essential", SQL),
        (BAKER, "essential", URI + "skill/gone"),
    ]
    link_columns = "occupationUri,relationType,skillUri"
    if version == "1.2":
        skills.append((*skills[2][:4], "an older label", "", "", "2016-01-01", "", ""))
        link_columns = "occupationUri,occupationLabel,relationType,skillUri,skillLabel"
        links = [
            (job, "a label", kind, skill, "a label") for job, kind, skill in [*links, links[0]]
        ]
    return {
        "skills": (f"conceptType,conceptUri,skillType,reuseLevel,{_WORDING}", skills),
        "occupations": (
            f"conceptType,conceptUri,iscoGroup,{_WORDING}",
            [
                ("Occupation", BAKER, "7512", "baker", "bread maker", "", date, "", "Makes bread."),
                ("Occupation", ANALYST, "0210", "data analyst", "", "", date, "", "Studies data."),
            ],
        ),
        "skillGroups": (
            "conceptUri,preferredLabel,code",
            [(FOOD, "making food", "S6.1"), (HANDS, "handling", "S6")],
        ),
        "ISCOGroups": ("conceptUri,preferredLabel,code", [(CRAFTS, "Food crafts", "7512")]),
        "digitalSkillsCollection": ("conceptUri", [(SQL,)]),
        "greenSkillsCollection": ("conceptUri", [(SQL,), (KNEAD,)]),
        "occupationSkillRelations": (link_columns, links),
        "broaderRelationsSkillPillar": (
            "conceptUri,broaderUri",
            [(BAKE, FOOD), (KNEAD, BAKE), (FOOD, HANDS)],
        ),
        "broaderRelationsOccPillar": ("conceptUri,broaderUri", [(BAKER, CRAFTS)]),
    }


def files(version="1.1", language="en"):
    """The text of each CSV file, by name. In 1.1, relations have no language."""
    texts = {}
    for table, (header, rows) in tables(version).items():
        text = io.StringIO()
        csv.writer(text).writerows([header.split(","), *rows])
        suffix = "" if version == "1.1" and "Relations" in table else f"_{language}"
        texts[f"{table}{suffix}.csv"] = text.getvalue()
    return texts


def write_zip(path, texts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return path


def write_release(folder, version="1.1", language="en"):
    """1.1 is two zips, and 1.2 is one."""
    folder.mkdir(exist_ok=True)
    texts = files(version, language)
    if neutral := {name: texts.pop(name) for name in list(texts) if "_" not in name}:
        write_zip(folder / "relations.zip", neutral)
    write_zip(folder / f"classification-{language}.zip", texts)
    return folder
