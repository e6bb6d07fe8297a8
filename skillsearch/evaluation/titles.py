"""Job titles in the layout of TalentCLEF's Task B, and TREC run files."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.evaluation import metrics
from skillsearch.evaluation.benchmark import Benchmark, Case
from skillsearch.evaluation.cells import read_cells
from skillsearch.evaluation.metrics import Ranking, at
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.sources.columns import cell_text
from skillsearch.sources.decoding import read_lines
from skillsearch.sources.tables import read_table

FILES = QUERIES, CORPUS, QRELS = "queries", "corpus_elements", "qrels.tsv"

_METRICS = {
    "MAP": metrics.average_precision,
    "MRR": metrics.reciprocal_rank,
    "nDCG": metrics.ndcg,
    **at("nDCG", metrics.ndcg, 10),
    **at("P", metrics.precision, 5, 10, 100),
    **at("Recall", metrics.recall, 10, 100),
}


def title_benchmark(folder: Path, index: Index) -> Benchmark:
    """Without qrels, as a test set comes, there is nothing to measure but a run can be written."""
    titles = _by_id(folder / QUERIES, "q_id", "jobtitle")
    corpus = _by_id(folder / CORPUS, "c_id", "esco_uri")
    gold = _read_qrels(folder / QRELS, titles) if (folder / QRELS).exists() else {}
    candidates, lacking = defaultdict(list), []
    for c_id, uri in corpus.items():
        if skill := index.find_skill(uri):
            candidates[skill.id].append(c_id)
        else:
            lacking.append(uri)
    if not candidates:
        raise SkillsearchError(
            f"The index '{index.manifest.name}' has none of the skills in {folder / CORPUS}. "
            "Name an ESCO index with -i."
        )
    warnings = [
        f"The index lacks {len(lacking):,} of the {len(corpus):,} candidates, such as {uri}. "
        "They are never ranked; add them with `build --from`."
        for uri in lacking[:1]
    ]
    return Benchmark(
        data="titles",
        cases=[
            Case(Posting(title=title), frozenset(gold.get(q_id, ())), id=q_id)
            for q_id, title in titles.items()
        ],
        metrics=_METRICS if gold else {},
        headline=("MAP", "MRR", "nDCG", "P@10"),
        depth=0,
        candidates=candidates,
        warnings=warnings,
    )


def write_run(path: Path, cases: Sequence[Case], rankings: Sequence[Ranking]) -> None:
    """Scorers sort by score and break ties their own way, so the score here counts down ranks."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for case, ranking in zip(cases, rankings, strict=True):
            for rank, (c_id, _) in enumerate(ranking.skills, 1):
                score = len(ranking.skills) - rank + 1
                file.write(f"{case.id} Q0 {c_id} {rank} {score:.1f} skillsearch\n")


def _by_id(path: Path, id_column: str, column: str) -> dict[str, str]:
    if not path.is_file():
        raise SkillsearchError(
            f"{path.parent} has no file '{path.name}'. "
            f"Give a TalentCLEF folder ({', '.join(FILES)}), or a file of postings or sentences."
        )
    values: dict[str, str] = {}
    table = read_table(path, expect=(id_column, column))
    for id_, value in read_cells(table, {id_column: cell_text, column: cell_text}):
        if len(id_.split()) != 1 or id_.strip() in values:
            raise SkillsearchError(
                f"{path} has a {id_column} that is blank, repeated or holds a space: '{id_}'. "
                "Give each row its own."
            )
        values[id_.strip()] = value.strip()
    return values


def _read_qrels(path: Path, queries: Collection[str]) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for line in read_lines(path):
        try:
            q_id, _, c_id, relevance = line.split()
            relevant = float(relevance) > 0
        except ValueError:
            raise SkillsearchError(
                f"{path} has the line '{line[:80]}'. "
                "Write each as: q_id 0 c_id relevance, with no header."
            ) from None
        if q_id not in queries:
            raise SkillsearchError(
                f"{path} judges '{q_id}', which is not in {QUERIES}. Use the files of one set."
            )
        if relevant:
            gold[q_id].add(c_id)
    if not gold:
        raise SkillsearchError(f"{path} marks no skill as relevant. Use the set's own qrels.")
    return gold
