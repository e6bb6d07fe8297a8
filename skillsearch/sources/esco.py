"""ESCO's CSV release, 1.1.x or 1.2.x, in any language: zips, CSV files or a folder of them."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.sources.decoding import MAX_EXPANDED_BYTES
from skillsearch.taxonomy import Group, Occupation, Skill, Taxonomy, other_names

_COLLECTIONS = {
    "digitalSkillsCollection": "digital",
    "greenSkillsCollection": "green",
    "transversalSkillsCollection": "transversal",
    "languageSkillsCollection": "language",
    "researchSkillsCollection": "research",
    "digCompSkillsCollection": "digcomp",
}
_LINKS = "occupationSkillRelations"
_HIERARCHIES = ("broaderRelationsSkillPillar", "broaderRelationsOccPillar")
_GROUPS = ("skillGroups", "ISCOGroups")
# The files that are read, and the columns that each must have.
_COLUMNS = {
    **dict.fromkeys(["skills", "occupations", *_GROUPS], ("conceptUri", "preferredLabel")),
    **dict.fromkeys(_HIERARCHIES, ("conceptUri", "broaderUri")),
    **dict.fromkeys(_COLLECTIONS, ("conceptUri",)),
    _LINKS: ("occupationUri", "relationType", "skillUri"),
}
_FILE_NAME = re.compile(rf"({'|'.join(_COLUMNS)})(?:_([a-z]{{2}}))?\.csv(\.gz)?")
_WHERE_TO_GET = "Get the CSV classification from https://esco.ec.europa.eu/en/use-esco/download"
# zipfile raises RuntimeError for a password, and for a compression that it does not know.
_DAMAGE = (
    zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, csv.Error,
    UnicodeDecodeError,
)  # fmt: skip

Row = dict[str, str]


def esco_files(path: Path) -> list[Path]:
    """The parts of ESCO that `path` is or holds."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.suffix.lower() == ".zip" or _is_esco_table(file)]


def read_esco(files: Sequence[Path]) -> Taxonomy:
    tables: dict[str, list[Row]] = defaultdict(list)
    languages = set()
    for file in files:
        for table, language, rows in _read_tables(file):
            tables[table] += rows
            languages |= {language} - {""}
    names = ", ".join(file.name for file in files)
    if not tables["skills"]:
        raise SkillsearchError(f"Found no ESCO skills (skills_en.csv) in {names}. {_WHERE_TO_GET}")
    if len(languages) > 1:
        raise SkillsearchError(
            f"{names} mix languages ({', '.join(sorted(languages))}). Build an index for each."
        )
    if tables["occupations"] and not tables[_LINKS]:
        log.warning(
            "Found no %s.csv, so no skills can be inferred from occupations. "
            "ESCO 1.1 has it in a second zip: give --from the folder with both.",
            _LINKS,
        )
    return _assemble(tables, next(iter(languages), "en"))


def _is_esco_table(file: Path) -> bool:
    """A user's own table may be called skills.csv too, so the header has a say."""
    match = _FILE_NAME.fullmatch(file.name)
    if not match or match[1] not in ("skills", "occupations") or match[3]:
        return bool(match)
    with file.open("rb") as stream:
        return b"conceptType,conceptUri" in stream.readline().replace(b'"', b"")


def _read_tables(file: Path) -> Iterator[tuple[str, str, list[Row]]]:
    try:
        for match, content in _contents(file):
            table, language = match[1], match[2] or ""
            text = io.StringIO(content.decode("utf-8-sig"), newline="")
            reader = csv.DictReader(text, strict=True)
            if missing := set(_COLUMNS[table]) - set(reader.fieldnames or ()):
                raise csv.Error(f"{match[0]} has no column {min(missing)}")
            rows = list(reader)
            if any(None in row.values() for row in rows):
                raise csv.Error(f"a row of {match[0]} is cut short")
            yield table, language, rows
    except _DAMAGE as error:
        raise SkillsearchError(
            f"{file} is damaged or incomplete ({error}). {_WHERE_TO_GET}"
        ) from error


def _contents(file: Path) -> Iterator[tuple[re.Match[str], bytes]]:
    if match := _FILE_NAME.fullmatch(file.name):
        with gzip.open(file) if match[3] else file.open("rb") as stream:
            yield match, stream.read(MAX_EXPANDED_BYTES)
        return
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_EXPANDED_BYTES:
            raise SkillsearchError(f"{file} expands to far more than ESCO does. {_WHERE_TO_GET}")
        matches = {name: _FILE_NAME.fullmatch(Path(name).name) for name in archive.namelist()}
        if not any(matches.values()):
            raise SkillsearchError(f"{file} holds none of ESCO's CSV files. {_WHERE_TO_GET}")
        yield from ((match, archive.read(name)) for name, match in matches.items() if match)


def _assemble(tables: dict[str, list[Row]], language: str) -> Taxonomy:
    broader = _lists(
        (row["conceptUri"], row["broaderUri"]) for table in _HIERARCHIES for row in tables[table]
    )
    collections = _lists(
        (row["conceptUri"], name) for table, name in _COLLECTIONS.items() for row in tables[table]
    )
    skill_rows, occupation_rows = _by_uri(tables["skills"]), _by_uri(tables["occupations"])
    links = [
        row
        for row in tables[_LINKS]
        if row["occupationUri"] in occupation_rows and row["skillUri"] in skill_rows
    ]
    if dangling := len(tables[_LINKS]) - len(links):
        log.warning("Left out %d links to occupations or skills that ESCO does not list.", dangling)
    essential, optional = (
        _lists(
            (row["occupationUri"], row["skillUri"]) for row in links if row["relationType"] == kind
        )
        for kind in ("essential", "optional")
    )
    skills = tuple(
        Skill(
            uri,
            *_wording(row),
            type=row.get("skillType", ""),
            reuse=row.get("reuseLevel", ""),
            broader=broader.get(uri, ()),
            collections=collections.get(uri, ()),
        )
        for uri, row in skill_rows.items()
    )
    occupations = tuple(
        Occupation(
            uri,
            *_wording(row),
            isco=row.get("iscoGroup", ""),
            broader=broader.get(uri, ()),
            essential=essential.get(uri, ()),
            optional=optional.get(uri, ()),
        )
        for uri, row in occupation_rows.items()
    )
    groups = tuple(
        Group(
            uri, row["preferredLabel"], row.get("code", ""), _definition(row), broader.get(uri, ())
        )
        for uri, row in _by_uri([row for table in _GROUPS for row in tables[table]]).items()
    )
    return Taxonomy(skills, occupations, groups, language=language)


def _by_uri(rows: list[Row]) -> dict[str, Row]:
    """Sorted by URI. ESCO 1.2.1 repeats some concepts: the latest version of each stays."""
    ordered = sorted(rows, key=lambda row: (row["conceptUri"], row.get("modifiedDate", "")))
    return {row["conceptUri"]: row for row in ordered}


def _lists(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    lists = defaultdict(list)
    for owner, value in dict.fromkeys(pairs):
        lists[owner].append(value)
    return {owner: tuple(values) for owner, values in lists.items()}


def _wording(row: Row) -> tuple[str, tuple[str, ...], str]:
    label = " ".join(row["preferredLabel"].split())
    aliases = f"{row.get('altLabels', '')}\n{row.get('hiddenLabels', '')}".splitlines()
    return label, other_names(label, aliases), _definition(row)


def _definition(row: Row) -> str:
    return " ".join((row.get("description") or row.get("definition", "")).split())
