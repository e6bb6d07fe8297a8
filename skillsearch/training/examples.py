"""What the classifier learns from: real texts with their skills, and CAB's artificial ones."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skillsearch.postings import plain_labelled
from skillsearch.results import Posting
from skillsearch.taxonomy import LabelledPosting, Occupation, Skill


class Example(NamedTuple):
    posting: Posting  # plain text
    skills: dict[int, float]  # the target for each column that has one


def of_postings(postings: Iterable[LabelledPosting], columns: Mapping[str, int]) -> list[Example]:
    return [
        Example(plain_labelled(posting), skills)
        for posting in postings
        if (skills := {columns[id_]: 1.0 for id_ in posting.skills if id_ in columns})
    ]


def of_occupations(
    occupations: Iterable[Occupation], columns: Mapping[str, int], optional_link: float
) -> list[Example]:
    """An example for each name of an occupation, and one for its definition."""
    examples = []
    for occupation in occupations:
        links = dict.fromkeys(occupation.optional, optional_link)
        links |= dict.fromkeys(occupation.essential, 1.0)
        skills = {columns[id_]: weight for id_, weight in links.items() if id_ in columns}
        if any(skills.values()):  # With no weight at all, the softmax loss would divide by zero.
            texts = [Posting(title=name) for name in occupation.names]
            texts += [Posting(description=occupation.definition)] * bool(occupation.definition)
            examples += [Example(text, skills) for text in texts]
    return examples


def bootstrap(
    skills: Sequence[Skill], real: Iterable[Example], hidden: float, seed: int
) -> list[Example]:
    """Correlation Aware Bootstrapping: each skill's name labelled with that skill, and the names
    of each text's skills, joined, labelled with all of them."""
    draw = random.Random(seed)
    examples = [Example(Posting(description=s.label), {at: 1.0}) for at, s in enumerate(skills)]
    # The examples of one occupation share their `skills`, and get one artificial example.
    for targets in {id(example.skills): example.skills for example in real}.values():
        shown = draw.sample(sorted(targets), max(round(len(targets) * (1 - hidden)), 1))
        names = ", ".join(skills[column].label for column in shown)
        examples.append(Example(Posting(description=names), targets))
    return examples
