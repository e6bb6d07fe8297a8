"""Labelled postings made from the starter catalogue, for the tests that learn from some."""

import json
import random

from skillsearch.sources.catalogue import read_catalogue

TRADES = 12


def labelled_postings(count, seed=0):
    """A posting names some of its trade's skills. Most of those are tags, and some others."""
    catalogue, draw = read_catalogue(), random.Random(seed)
    labels = {skill.id: skill.label for skill in catalogue.skills}
    trades = catalogue.occupations[:: len(catalogue.occupations) // TRADES]
    postings = []
    for number in range(count):
        trade = trades[number % len(trades)]
        skills = [labels[id_] for id_ in trade.essential + trade.optional]
        named = draw.sample(skills, 4)
        tags = [s for s in skills if draw.random() < (0.85 if s in named else 0.25)] or named
        lines = [f"- Experience of {skill}" for skill in named]
        postings.append(
            {
                "title": draw.choice(trade.names),
                "description": "\n".join([*lines, f"Reference {seed}-{number}"]),
                "skills": tags,
            }
        )
    return postings


def write_postings(path, postings):
    path.write_text("".join(json.dumps(posting) + "\n" for posting in postings))
    return path
