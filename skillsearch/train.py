"""Training an index's classifier: examples from the store, a model beside the generations."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from skillsearch.building import build
from skillsearch.devices import Device, choose_device
from skillsearch.errors import SkillsearchError, needs_extra
from skillsearch.holdout import FEWEST_POSTINGS, held_out
from skillsearch.index.draft import Draft
from skillsearch.index.folder import STARTER, Index, root_of
from skillsearch.index.generations import locked
from skillsearch.progress import log
from skillsearch.recipe import Training
from skillsearch.sources.labelled import read_labelled_postings
from skillsearch.sources.merge import with_postings
from skillsearch.starter import open_index
from skillsearch.store import Store
from skillsearch.taxonomy import Taxonomy
from skillsearch.training.card import MODEL_FOLDER, Card
from skillsearch.training.examples import Example, bootstrap, of_occupations, of_postings

_FEWEST_OCCUPATIONS = 20
_TITLES_FOR_EACH_HELD_OUT = 50


@dataclass(frozen=True)
class _Lesson:
    reads: Literal["postings", "titles"]
    settings: Training
    examples: list[Example]
    valid: list[Example]
    seen: list[str]


def train(name: str, *, valid: Path | None = None, device: str = "auto") -> tuple[Index, float]:
    """The rebuilt index, and the classifier's Recall@10 on validation.

    The postings at `valid` become the stored validation part, which later builds use too.
    """
    chosen = choose_device(device)
    if name == STARTER:
        open_index(name)
    with locked(name):
        with Store() as store:
            taxonomy, recipe = store.taxonomy(name), store.recipe(name)
            if "classifier" not in recipe.signals:
                raise SkillsearchError(f"The recipe of '{name}' has no \"classifier\" in signals.")
            if valid:
                taxonomy = _with_valid(taxonomy, valid)
            draft = Draft(root_of(name), taxonomy, (), recipe, chosen)
            lesson = _lesson(draft, name)
            if valid:
                store.save(name, taxonomy, store.recipe_text(name))
        recall = _teach(draft, lesson, chosen)
        index = build(name, device=device)
        (draft.folder / "checkpoint").unlink(missing_ok=True)
        return index, recall


def _with_valid(taxonomy: Taxonomy, path: Path) -> Taxonomy:
    others = tuple(posting for posting in taxonomy.postings if posting.part != "valid")
    added = [replace(posting, part="valid") for posting in read_labelled_postings(path)]
    trained = {posting.key for posting in others if posting.part == "train"}
    if repeated := sum(posting.key in trained for posting in added):
        log.warning("%d postings of %s are in the index, so they validate nothing.", repeated, path)
    return with_postings(replace(taxonomy, postings=others), added)


def _lesson(draft: Draft, name: str) -> _Lesson:
    recipe, columns = draft.recipe, draft.columns
    if len(columns) < 2:
        raise SkillsearchError(f"'{name}' has a single skill, so there is nothing to tell apart.")
    if len(draft.postings) >= FEWEST_POSTINGS:
        valid = held_out(draft.taxonomy)
        kept_out = {posting.key for posting in valid}
        taught = [posting for posting in draft.postings if posting.key not in kept_out]
        examples, checks = of_postings(taught, columns), of_postings(valid, columns)
        if not examples or not checks:
            raise SkillsearchError(
                f"'{name}' has too few different postings with known tags to train and validate."
            )
        return _Lesson("postings", recipe.training, examples, checks, [p.key for p in taught])
    if (draft.links.sum(axis=1) > 0).sum() >= _FEWEST_OCCUPATIONS:
        titles = of_occupations(
            draft.taxonomy.occupations, columns, recipe.occupations.optional_link
        )
        checks = of_postings((p for p in draft.taxonomy.postings if p.part == "valid"), columns)
        if not checks:
            checks = titles[1::_TITLES_FOR_EACH_HELD_OUT]
            del titles[1::_TITLES_FOR_EACH_HELD_OUT]
        return _Lesson("titles", recipe.title_training, titles, checks, [])
    raise SkillsearchError(
        f"'{name}' has {len(draft.postings)} labelled postings, and training needs at least "
        f"{FEWEST_POSTINGS}. Add more with: skillsearch build {name} --postings PATH"
    )


def _teach(draft: Draft, lesson: _Lesson, device: Device) -> float:
    with needs_extra("train", "Training"):
        import onnx  # noqa: F401 (missed now, and not after the last epoch)

        from skillsearch.training.batches import rows_of
        from skillsearch.training.export import export
        from skillsearch.training.loop import Trainer
        from skillsearch.training.start import untrained, vocabulary_of

    settings, real = lesson.settings, lesson.examples
    log.info("Training %s on %s %s", settings.encoder, f"{len(real):,}", lesson.reads)
    artificial = bootstrap(draft.skills, real, settings.cab_hidden, settings.seed)
    vocabulary = vocabulary_of(real + artificial, settings)
    names = [skill.label for skill in draft.skills]
    model, inputs = untrained(settings, names, draft.skill_vectors, real, vocabulary)
    rows = (rows_of(examples, inputs) for examples in (real, artificial, lesson.valid))
    recall = Trainer(model, device, draft.folder / "checkpoint").train(*rows)

    card = Card(
        settings=settings,
        reads=lesson.reads,
        skills=list(draft.columns),
        vocabulary=vocabulary,
        seen=lesson.seen,
    )
    new, final = draft.folder / f"{MODEL_FOLDER}.partial", draft.folder / MODEL_FOLDER
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir()
    export(model, inputs, card, new)
    shutil.rmtree(final, ignore_errors=True)
    new.rename(final)
    return recall
