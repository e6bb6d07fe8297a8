import pytest

from skillsearch.server.labels import Completer
from skillsearch.taxonomy import Skill

SKILLS = [
    Skill("1", "big data"),
    Skill("2", "data modelling", ("data models",)),
    Skill("3", "SQL", ("database queries",)),
    Skill("4", "update records"),
    Skill("5", "C++"),
    Skill("6", "C#"),
    Skill("7", "crème brûlée"),
]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("dat", ["data modelling", "big data", "database queries"]),
        ("DATA  models", ["data models"]),
        ("mod dat", ["data modelling"]),
        ("c+", ["C++"]),
        ("creme", ["crème brûlée"]),
        (" ?", []),
    ],
)
def test_typed_words_begin_words_of_the_name(typed, names):
    assert [name for _, name in Completer(SKILLS).complete(typed, 10)] == names


def test_top_limits_the_list():
    assert len(Completer(SKILLS).complete("d", 2)) == 2
