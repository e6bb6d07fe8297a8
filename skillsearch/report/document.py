"""A corpus's figures as one HTML file that needs no script and no network."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import jinja2

from skillsearch.errors import SkillsearchError
from skillsearch.index.folder import Index, index_names, locate
from skillsearch.progress import log
from skillsearch.report.annotations import read_annotations
from skillsearch.report.dates import months
from skillsearch.report.figures import Demand, Group
from skillsearch.report.tally import Corpus, Incidence, tally

_ESCO = "http://data.europa.eu/esco/"
_COLLECTIONS = ("digital", "green")
_GROUPS = 60
_SKILLS_BY_MONTH = 12


@dataclass(frozen=True)
class Breakdown:
    """The postings by occupation, by a column's values, or by its months."""

    name: str
    groups: list[Group]
    values: int
    missing: int  # postings that have no value
    monthly: bool = False


def render_report(
    paths: Sequence[Path],
    *,
    kind: str,
    by: Sequence[str],
    unique: bool,
    date_order: str | None,
    index: str | None,
) -> str:
    by = [name for name in by if name != "occupation"]  # That section is always there.
    annotations = chain.from_iterable(map(read_annotations, paths))
    corpus = tally(annotations, kind=kind, by=by, unique=unique)
    names = ", ".join(path.name for path in paths)
    if not corpus.postings:
        raise SkillsearchError(
            f"No posting in {names} was annotated, so there is nothing to count."
        )
    if not corpus.skills.labels and kind != "all":
        log.warning("%s holds no %s skills. --kind all counts the others too.", names, kind)
    esco = any(id_.startswith(_ESCO) for id_ in corpus.skills.positions)
    demand = Demand(corpus.skills, _collections(corpus, index) if esco or index else {})
    return _template().render(
        names=names,
        kind=kind,
        corpus=corpus,
        demand=demand,
        breakdowns=[_by_column(demand, corpus, name, date_order) for name in corpus.columns],
        occupations=_by_value(demand, "occupation", corpus.occupations),
        esco=esco,
    )


def _collections(corpus: Corpus, index: str | None) -> dict[str, Collection[str]]:
    if index is None and corpus.index not in index_names():
        log.warning(
            "There is no index '%s' here, so the digital and green shares are left out. "
            "Name an ESCO index with -i.",
            corpus.index,
        )
        return {}
    skills = Index(locate(index or corpus.index)).skills
    if corpus.skills.labels and not any(s.id in corpus.skills.positions for s in skills):
        raise SkillsearchError(
            f"The index {index or corpus.index} has none of these skills. "
            "Name the one that annotated them with -i."
        )
    members = {name: {s.id for s in skills if name in s.collections} for name in _COLLECTIONS}
    return {name: ids for name, ids in members.items() if ids}


def _by_value(demand: Demand, name: str, values: Incidence) -> Breakdown:
    missing = int((values.matrix().sum(axis=1) == 0).sum())
    return Breakdown(name, demand.groups(values, _GROUPS), len(values.labels), missing)


def _by_column(demand: Demand, corpus: Corpus, name: str, order: str | None) -> Breakdown:
    values = corpus.columns[name]
    if not values.labels:
        raise SkillsearchError(
            f"No posting has a value in a column '{name}' "
            f"(found: {', '.join(corpus.column_names) or 'none'}). Give --by one of those."
        )
    dates = months(name, values.labels, order)
    if dates is None:
        return _by_value(demand, name, values)
    if unread := [label for label, month in zip(values.labels, dates, strict=True) if not month]:
        log.warning("Left out of the months: values of %s such as '%.40s'.", name, unread[0])
    groups = demand.months(values, dates, _SKILLS_BY_MONTH)
    missing = int((values.matrix() @ [bool(month) for month in dates] == 0).sum())
    return Breakdown(name, groups, len(groups), missing, monthly=True)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": _percent}
    return environment.get_template("report.html")


def _percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"
