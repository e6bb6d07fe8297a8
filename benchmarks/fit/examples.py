"""What the shipped files are fitted on: train and validation files, and model-written text."""

import ast
import functools
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.data import data_folder, read_csv, read_json_lines
from skillsearch.sources.esco import esco_files, read_esco
from skillsearch.taxonomy import Taxonomy

_TEXT = Path(__file__).with_name("text")
_HELD_OUT = 700  # model-written sentences that the adapter does not see, for the reranker


class Labelled(NamedTuple):
    text: str
    skills: set[str]  # ids


class Written(NamedTuple):
    sentence: str
    span: str
    skill: str


@functools.cache
def esco() -> Taxonomy:
    return read_esco(esco_files(data_folder() / "esco"))


def lines(name: str) -> list[str]:
    return (_TEXT / name).read_text(encoding="utf-8").splitlines()


def unbracket(line: str) -> tuple[str, int, int]:
    """A line without its brackets, and the span that they marked."""
    return re.sub(r"[][]", "", line), line.index("["), line.index("]") - 1


def written_sentences(*, held_out: bool = False) -> list[Written]:
    """Sentences keyed by the start of a skill's UUID. Files 1 and 2 are for skills drawn from all
    of ESCO, and the others for its transversal and most linked skills."""
    ids = {skill.id.rpartition("/")[2][:8]: skill.id for skill in esco().skills}
    written = []
    files = sorted(_TEXT.glob("esco-sentences-*.tsv"))
    for line in (line for file in files for line in lines(file.name)):
        key, marked = line.split("\t")
        sentence, start, end = unbracket(marked)
        written.append(Written(sentence, sentence[start:end], ids[key]))
    random.Random(0).shuffle(written)
    return written[:_HELD_OUT] if held_out else written[_HELD_OUT:]


def validation_sentences() -> list[Labelled]:
    """TECH's and HOUSE's, including those whose skills ESCO lacks."""
    labels = defaultdict(list)
    for name in ("tech", "house"):
        for row in read_csv(f"sentences/{name}_validation.csv"):
            labels[row["sentence"]].append(row["label"])
    return [Labelled(sentence, _ids(own)) for sentence, own in labels.items()]


def skillskape_sentences() -> list[Labelled]:
    """Only for what is not per skill: its few skills cover most of the test files' labels."""
    rows = read_csv("sentences/skillskape_train.csv")
    return [Labelled(row["sentence"], _ids(ast.literal_eval(row["skills"]))) for row in rows]


def skillspan_marks() -> dict[str, np.ndarray]:
    """SkillSpan's training sentences, less those in a test file, with a 1 for each character of a
    skill or knowledge span."""
    tested = {
        row["sentence"] for n in ("tech", "house") for row in read_csv(f"sentences/{n}_test.csv")
    }
    marks = {}
    for row in read_json_lines("sentences/skillspan_train.jsonl.gz"):
        tokens = row["tokens"]
        if (sentence := " ".join(tokens)) not in tested and len(tokens) < 80:
            tags = zip(row["tags_skill"], row["tags_knowledge"], strict=True)
            marks[sentence] = np.repeat(
                [int(t != ("O", "O")) for t in tags], [len(t) + 1 for t in tokens]
            )
    return marks


def _ids(labels: list[str]) -> set[str]:
    return {_by_label()[label] for label in labels if label in _by_label()}


@functools.cache
def _by_label() -> dict[str, str]:
    return {skill.label: skill.id for skill in esco().skills}
