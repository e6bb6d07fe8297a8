from collections import Counter

import pytest

from skillsearch.sources.catalogue import read_catalogue
from skillsearch.taxonomy import name_key


@pytest.fixture(scope="module")
def catalogue():
    return read_catalogue()


def repeated(values, allowed=1):
    return [value for value, count in Counter(values).items() if count > allowed]


def test_it_is_large_enough(catalogue):
    assert len(catalogue.skills) >= 1_200
    assert len(catalogue.occupations) >= 200


def test_each_job_title_has_12_to_25_skills_that_exist(catalogue):
    known = {skill.id for skill in catalogue.skills}
    for occupation in catalogue.occupations:
        linked = occupation.essential + occupation.optional
        assert 12 <= len(set(linked)) == len(linked) <= 25, occupation.label
        assert set(linked) <= known, occupation.label


@pytest.mark.parametrize("kind", ["skills", "occupations"])
def test_each_has_aliases_and_no_name_is_shared(catalogue, kind):
    concepts = getattr(catalogue, kind)
    assert [concept.label for concept in concepts if not concept.aliases] == []
    assert repeated(name_key(name) for concept in concepts for name in concept.names) == []


def test_definitions_are_sentences_that_follow_no_template(catalogue):
    concepts = catalogue.skills + catalogue.occupations
    words = [tuple(name_key(concept.definition).split()) for concept in concepts]
    assert [w for w in words if not (8 <= len(w) < 50 and w[-1].endswith("."))] == []
    assert repeated(words) == []
    assert repeated((w[:4] for w in words), allowed=5) == []
    assert repeated((w[-4:] for w in words), allowed=5) == []
