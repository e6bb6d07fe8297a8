"""Writing the files of one index: the snapshot, the signals, the fusion and the manifest."""

import hashlib
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from skillsearch.holdout import FEWEST_POSTINGS, held_out
from skillsearch.index.draft import Draft
from skillsearch.index.folder import Index
from skillsearch.index.manifest import MANIFEST, Manifest
from skillsearch.progress import log
from skillsearch.ranking.cooccurrence import FEWEST_TEXTS, Cooccurrence
from skillsearch.ranking.fitting import fit_fusion
from skillsearch.ranking.shipped import ShippedFusion
from skillsearch.signals.registry import SIGNALS
from skillsearch.stated.build import write_stated
from skillsearch.taxonomy import LabelledPosting
from skillsearch.training.card import read_card

_FEWEST_HELD = 10
_CURE = "Add labelled postings, or more signals."
_BUILDERS = {name: kind.build for name, kind in SIGNALS.items()}
_BUILDERS["cooccurrence"] = Cooccurrence.build


def write_index(draft: Draft, name: str) -> None:
    manifest = _write_signals(draft, name)
    if not manifest.signals:
        cure = f"Run: skillsearch train {name}" if "classifier" in draft.recipe.signals else _CURE
        log.warning("No signal of the recipe has data, so '%s' finds nothing. %s", name, cure)
    if postings := _for_fitting(draft):
        manifest = msgspec.structs.replace(manifest, threshold=_fit(draft, name, postings))
    else:
        ShippedFusion.build(draft)
    _write_manifest(draft, msgspec.structs.replace(manifest, build=_fingerprint(draft)))


def _write_signals(draft: Draft, name: str) -> Manifest:
    draft.write_snapshot()
    write_stated(draft)
    manifest = Manifest(
        name=name,
        build="",
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        language=draft.taxonomy.language,
        recipe=draft.recipe,
        encoder_revision=draft.encoder.revision,
        sources=draft.taxonomy.sources,
        counts={
            "skills": len(draft.skills),
            "occupations": len(draft.taxonomy.occupations),
            "links": draft.links.nnz,
            "postings": len(draft.postings),
            "definitions": len(draft.definitions),
        },
        signals=tuple(s for s in dict.fromkeys(draft.recipe.signals) if _BUILDERS[s](draft)),
        threshold=draft.recipe.ranking.threshold,
    )
    _write_manifest(draft, manifest)
    return manifest


def _for_fitting(draft: Draft) -> list[LabelledPosting]:
    """The postings to fit the fusion on, or none where the shipped weights have to do."""
    if not draft.postings or draft.recipe.ranking.fusion != "learned":
        return []
    if len(draft.columns) < 2:
        log.warning("There is a single skill, so there is no ranking to learn from the postings.")
        return []
    seen = set(read_card(draft.model).seen) if draft.model else set()
    postings = held_out(draft.taxonomy, seen)
    # Copies of a posting are held out together, which may leave too few to score them with.
    left = len(draft.postings) - sum(posting.part == "train" for posting in postings)
    if len(draft.postings) < FEWEST_POSTINGS or len(postings) < _FEWEST_HELD or left < FEWEST_TEXTS:
        log.warning(
            "Too few different postings (%d; at least %d are needed) to learn a ranking or to "
            "train. They serve as neighbours only.",
            len({posting.key for posting in draft.postings}),
            FEWEST_POSTINGS,
        )
        return []
    return postings


def _fit(draft: Draft, name: str, postings: Sequence[LabelledPosting]) -> float:
    """The fusion must see scores as they are for new postings: from an index without them."""
    fold = {posting for posting in postings if posting.part == "train"}
    if not fold:
        return fit_fusion(Index(draft.folder), postings, draft)
    with tempfile.TemporaryDirectory(dir=draft.folder) as folder:
        _write_signals(draft.without(fold, Path(folder)), name)
        return fit_fusion(Index(Path(folder)), postings, draft)


def _write_manifest(draft: Draft, manifest: Manifest) -> None:
    (draft.folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def _fingerprint(draft: Draft) -> str:
    """A hash of the recipe and of every file but the manifest."""
    digest = hashlib.sha256(msgspec.json.encode(draft.recipe))
    for path in sorted(draft.folder.rglob("*")):
        if path.is_file() and path.name != MANIFEST:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
