"""Preparing postings and putting them to every signal."""

from collections.abc import Collection, Sequence

from skillsearch.arrays import Bools
from skillsearch.definitions.titles import TitleDefinitions
from skillsearch.devices import Device
from skillsearch.encoders.base import embed
from skillsearch.encoders.loading import load_encoder
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.signals.base import Batch, Defined, Scores
from skillsearch.signals.registry import SIGNALS
from skillsearch.stated.reader import Reader
from skillsearch.text.phrases import split_phrases
from skillsearch.text.sentences import split_sentences

_FOR_READING = frozenset(["definitions", "mentions"])  # the signals that find stated skills


class Scorer:
    def __init__(self, index: Index, device: Device, signals: Collection[str]) -> None:
        manifest = index.manifest
        self._encoder = load_encoder(manifest.recipe.encoder, device, manifest.encoder_revision)
        self._language = manifest.language
        self._titles = TitleDefinitions(manifest.recipe, index.definitions, device=device)
        self.reader = index.shared(
            Reader, self._encoder, device, _FOR_READING.intersection(signals)
        )
        self._signals = {
            name: kind(index, device) for name, kind in SIGNALS.items() if name in signals
        }

    def prepare(
        self,
        postings: Sequence[Posting],
        given: Bools,
        *,
        thorough: bool = False,
        define: bool = False,
    ) -> Batch:
        """`postings` are plain text. `given` is (postings, skills)."""
        statements = self.reader.read(postings, thorough=thorough)
        return Batch(postings, statements, self._define(postings, define), given, self._language)

    def score(self, batch: Batch) -> dict[str, Scores]:
        return {name: signal.score(batch) for name, signal in self._signals.items()}

    def _define(self, postings: Sequence[Posting], write: bool) -> list[Defined]:
        found = self._titles.lookup([posting.title for posting in postings], write=write)
        vectors = iter(embed(self._encoder, [d.text for own in found for d in own]))
        return [
            Defined(
                {definition.configuration: next(vectors) for definition in own},
                embed(self._encoder, [phrase for d in own for phrase in _phrases(d.text)]),
            )
            for own in found
        ]


def _phrases(text: str) -> list[str]:
    return [
        s.text[start:end] for s in split_sentences(text) for start, end in split_phrases(s.text)
    ]
