"""Recognises the kind of labelled data at a path."""

from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.evaluation.benchmark import Benchmark
from skillsearch.evaluation.postings import posting_benchmark
from skillsearch.evaluation.sentences import (
    SENTENCE_COLUMNS,
    SPAN_COLUMNS,
    false_alarm_benchmark,
    sentence_benchmark,
)
from skillsearch.evaluation.titles import title_benchmark
from skillsearch.index.folder import Index
from skillsearch.sources.columns import TEXT, TITLE, find_column, found
from skillsearch.sources.labelled import SKILLS, read_labelled_postings
from skillsearch.sources.tables import read_table
from skillsearch.taxonomy import LabelledPosting


def load_benchmark(
    path: Path, index: Index, *, title_only: bool = False, given_half: bool = False
) -> Benchmark:
    """`path` may also be `valid` or `test`: a part that `build --split` kept out of the index."""
    if benchmark := _titles_or_sentences(path, index):
        if title_only or given_half:
            raise SkillsearchError(
                f"{path} holds {benchmark.data}. Leave out --title-only and --given-half, "
                "which are for labelled postings."
            )
        return benchmark
    postings = read_labelled_postings(path) if path.exists() else _kept_out(str(path), index)
    return posting_benchmark(postings, index, title_only=title_only, given_half=given_half)


def _titles_or_sentences(path: Path, index: Index) -> Benchmark | None:
    if path.is_dir():
        return title_benchmark(path, index)
    if not path.is_file() or path.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
        return None
    table = read_table(path, expect=(*SENTENCE_COLUMNS, *SPAN_COLUMNS, *TITLE, *TEXT, *SKILLS))
    if find_column(table.columns, ["sentence"]):
        return sentence_benchmark(table, index)
    if find_column(table.columns, ["tags_skill"]):
        return false_alarm_benchmark(table)
    if find_column(table.columns, SKILLS) and find_column(table.columns, (*TITLE, *TEXT)):
        return None
    raise SkillsearchError(
        f"{path} holds no labelled postings or sentences ({found(table)}). "
        "Name its columns title, description and skills, or sentence and label."
    )


def _kept_out(part: str, index: Index) -> list[LabelledPosting]:
    if part not in ("valid", "test"):
        raise SkillsearchError(
            f"There is no file or folder '{part}'. Give the path of labelled data, "
            "or `valid` or `test` for a part that `build --split` kept out."
        )
    from skillsearch.store import Store

    name = index.manifest.name
    with Store() as store:
        stored = store.taxonomy(name).postings if name in store.names() else ()
    if postings := [posting for posting in stored if posting.part == part]:
        return postings
    raise SkillsearchError(
        f"'{name}' has no {part} part in the store. "
        f"Run: skillsearch build {name} --postings PATH --split 80:10:10"
    )
