"""The signals that score a batch, by their name in a recipe."""

from skillsearch.signals.base import Signal
from skillsearch.signals.definitions import DefinitionSignal
from skillsearch.signals.occupations import OccupationSignal

# An inferred skill gets the first reason that one of these has for it.
SIGNALS: dict[str, type[Signal]] = {
    "occupations": OccupationSignal,
    "definitions": DefinitionSignal,
}
