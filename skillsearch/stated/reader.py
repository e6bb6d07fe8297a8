"""Reading whole postings: each sentence is matched once, and remembered."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence

from skillsearch.devices import Device
from skillsearch.encoders.base import Encoder
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.stated.filter import SentenceFilter
from skillsearch.stated.judge import Judge, Known, Place
from skillsearch.stated.matcher import Matcher
from skillsearch.stated.parts import Wording
from skillsearch.stated.statement import Statement
from skillsearch.text.language import seems_foreign
from skillsearch.text.sentences import Sentence, split_sentences

_CACHED_SENTENCES = 25_000  # about 3 kB each
_SENTENCES_IN_MEMORY = 1024


class Reader:
    """Finds the skills that postings state. Thread-safe."""

    def __init__(
        self, index: Index, encoder: Encoder, device: Device, signals: Collection[str]
    ) -> None:
        self.matcher = Matcher(index, encoder, device, signals)
        self._language = index.manifest.language
        self._judge = Judge(index.manifest, self.matcher, encoder.dimensions)
        self._filter: SentenceFilter | None = None
        if index.has("filter.safetensors"):
            self._filter = SentenceFilter(index.arrays("filter"), index.manifest.recipe.stating)
        self._cache: OrderedDict[str, Known] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, postings: Sequence[Posting], *, thorough: bool) -> list[Statement]:
        """`postings` are plain text."""
        foreign = [seems_foreign(posting.description, self._language) for posting in postings]
        places = list(map(self._places, postings, foreign))
        known = self._learn([place for own in places for place in own], thorough)
        return [
            self._judge.statement(own, known, thorough, other)
            for own, other in zip(places, foreign, strict=True)
        ]

    def _places(self, posting: Posting, foreign: bool) -> list[Place]:
        places = []
        if title := posting.title.strip():
            start = posting.title.find(title)
            places.append(Place("title", Sentence(start, start + len(title), title), None))
        for sentence in split_sentences(posting.description):
            by_place = self._filter.by_place(sentence) if self._filter and not foreign else None
            places.append(Place("description", sentence, by_place))
        return places

    def _learn(self, places: Sequence[Place], thorough: bool) -> dict[str, Known]:
        """What is known of each text, with matches wherever they are needed."""
        with self._lock:
            texts = (place.sentence.text for place in places)
            known = {text: self._cache[text] for text in texts if text in self._cache}
        wordings: dict[str, Wording] = {}
        needed: dict[str, Wording] = {}
        for place in places:
            text = place.sentence.text
            if text not in known:
                wording = wordings[text] = self.matcher.wording(text)
                known[text] = Known(self._filter.by_words(wording) if self._filter else 0.0, None)
            entry = known[text]
            if entry.matches is None and (thorough or not self._judge.is_skipped(place, entry)):
                needed[text] = wordings.get(text) or self.matcher.wording(text)

        queue = sorted(needed.values(), key=lambda wording: len(wording.text))
        for start in range(0, len(queue), _SENTENCES_IN_MEMORY):
            chunk = queue[start : start + _SENTENCES_IN_MEMORY]
            for wording, matches in zip(chunk, self.matcher.match(chunk), strict=True):
                known[wording.text] = Known(known[wording.text].by_words, matches)
        with self._lock:
            for text, entry in known.items():
                self._cache[text] = entry
                self._cache.move_to_end(text)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return known
