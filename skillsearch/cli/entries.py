"""What `show` says of an index, a skill, an occupation or a group: the objects of its JSON."""

import difflib
from collections.abc import Iterable
from typing import Any

import msgspec

from skillsearch.errors import SkillsearchError
from skillsearch.index.folder import Index
from skillsearch.progress import log
from skillsearch.taxonomy import Group, Occupation, Skill, name_key

Concept = Skill | Occupation | Group
Entry = dict[str, Any]

_MOST_NAMED = 5  # in a message


def index_entry(index: Index) -> Entry:
    manifest: Entry = msgspec.to_builtins(index.manifest)
    return {"kind": "index", **manifest, "folder": str(index.folder)}


def concept_entry(index: Index, name: str) -> Entry:
    """The concept with this id, else this label, else this alias."""
    concepts: list[Concept] = [*index.skills, *index.occupations, *index.groups]
    concept = _find(concepts, name, index.manifest.name)
    # Skills and occupations have hierarchies of their own, and may share an id.
    relatives = [c for c in concepts if isinstance(c, Group | type(concept))]
    if isinstance(concept, Group):
        relatives = concepts
    by_id = {relative.id: relative for relative in relatives}
    entry = {"kind": _kind(concept), "index": index.manifest.name} | msgspec.structs.asdict(concept)
    entry |= {
        "broader": _references(by_id[id_] for id_ in concept.broader if id_ in by_id),
        "narrower": _references(c for c in relatives if concept.id in c.broader),
        "path": [ancestor.label for ancestor in _ancestors(concept, by_id)],
    }
    if isinstance(concept, Skill):
        entry |= {
            "essential_for": _references(o for o in index.occupations if concept.id in o.essential),
            "optional_for": _references(o for o in index.occupations if concept.id in o.optional),
            "postings": int((index.tags.indices == index.skills.index(concept)).sum()),
            "written_definitions": _written(index, "skill", [concept.id]),
        }
    elif isinstance(concept, Occupation):
        entry |= {
            "essential": _references(s for s in index.skills if s.id in concept.essential),
            "optional": _references(s for s in index.skills if s.id in concept.optional),
            "written_definitions": _written(index, "title", list(map(name_key, concept.names))),
        }
    return entry


def _find(concepts: list[Concept], name: str, index: str) -> Concept:
    key = name_key(name)
    if exact := next((concept for concept in concepts if concept.id == name), None):
        return exact
    found = [c for c in concepts if key == name_key(c.id) or key in map(name_key, _names(c))]
    if not found:
        near = ", ".join(f"'{label}'" for label in _near(concepts, key))
        advice = f"Near names: {near}." if near else "Try another index with -i."
        raise SkillsearchError(f"Index '{index}' has no skill or occupation '{name}'. {advice}")
    best, *others = sorted(found, key=lambda concept: name_key(concept.label) != key)
    for other in others[:_MOST_NAMED]:
        log.info("Also has this name: the %s %s (%s)", _kind(other), other.label, other.id)
    return best


def _near(concepts: list[Concept], key: str) -> list[str]:
    """Labels of the concepts with a name that is spelt almost so, or that holds these words."""
    labels = {name_key(name): c.label for c in reversed(concepts) for name in _names(c)}
    labels |= {name_key(concept.label): concept.label for concept in concepts}
    misspelt = difflib.get_close_matches(key, labels, _MOST_NAMED, cutoff=0.8)
    longer = sorted((name for name in labels if f" {key}" in f" {name}"), key=len)
    return list(dict.fromkeys(labels[name] for name in misspelt + longer))[:_MOST_NAMED]


def _ancestors(concept: Concept, by_id: dict[str, Concept]) -> list[Concept]:
    """From the top down, through each one's first parent."""
    chain = [concept]
    while parents := [by_id[i] for i in chain[0].broader if i in by_id and by_id[i] not in chain]:
        chain.insert(0, parents[0])
    return chain[:-1]


def _written(index: Index, kind: str, subjects: list[str]) -> list[Entry]:
    return [
        {"subject": d.subject, "text": d.text, "model": d.model, "prompt": d.prompt, "seed": d.seed}
        for d in index.definitions
        if d.kind == kind and d.subject in subjects
    ]


def _references(concepts: Iterable[Concept]) -> list[Entry]:
    ordered = sorted(concepts, key=lambda concept: concept.label.casefold())
    return [{"id": concept.id, "label": concept.label} for concept in ordered]


def _names(concept: Concept) -> tuple[str, ...]:
    return (concept.label,) if isinstance(concept, Group) else concept.names


def _kind(concept: Concept) -> str:
    return type(concept).__name__.lower()
