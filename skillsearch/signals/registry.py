"""The signals that score a batch, by their name in a recipe."""

from skillsearch.signals.base import Signal
from skillsearch.signals.classifier import ClassifierSignal
from skillsearch.signals.definitions import DefinitionSignal
from skillsearch.signals.mentions import MentionSignal
from skillsearch.signals.neighbours import NeighbourSignal
from skillsearch.signals.occupations import OccupationSignal

# An inferred skill gets the first reason that one of these has for it.
SIGNALS: dict[str, type[Signal]] = {
    "occupations": OccupationSignal,
    "neighbours": NeighbourSignal,
    "classifier": ClassifierSignal,
    "mentions": MentionSignal,
    "definitions": DefinitionSignal,
}
