"""Check that `annotate` takes linear time and flat memory.

    SKILLSEARCH_DATA=... python benchmarks/scaling.py -i esco

Each run of `annotate` is a process of its own, so its time includes loading the index.
"""

import argparse
import itertools
import json
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from data import data_folder
from processes import SKILLSEARCH, Cost, measure

import skillsearch
from skillsearch.results import MAX_DESCRIPTION_CHARACTERS
from skillsearch.sources.tables import BadRow, read_table

GROWTH = 10
MAX_TIME_RATIO = 11
MAX_MEMORY_RATIO = 1.25
MAX_MEGABYTES = 1_500


def postings(data: Path) -> Iterator[dict[str, str]]:
    """MyCareersFuture's postings without end. On later laps each sentence gets a mark, so that
    the sentence cache gains nothing from the repeat."""
    for lap in itertools.count():
        for part in ("train", "valid", "test"):
            for row in read_table(data / "mcf" / f"{part}.jsonl.gz").rows:
                assert not isinstance(row, BadRow)
                text = row["description"]
                if lap:
                    text = re.sub(r"(?<=\w)(?=[.!?;:]?$|[.!?] )", f" {lap}", text, flags=re.M)
                yield {"title": row["title"], "description": text}


def annotate(data: Path, index: str, count: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        with source.open("w") as file:
            file.writelines(json.dumps(p) + "\n" for p in itertools.islice(postings(data), count))
        return measure(*SKILLSEARCH, "annotate", source, "-o", output, "-i", index)


def query_seconds(data: Path, index: str, characters: int) -> float:
    """For one description, made of postings joined up to this length."""
    text = ""
    for posting in postings(data):
        if len(text := f"{text}\n\n{posting['description']}") >= characters:
            break
    engine = skillsearch.open(index)  # A new engine has cached no sentence.
    engine.query(description="Warm up the encoder.")
    start = time.perf_counter()
    result = engine.query(description=text[:characters])
    assert result.status == "ok", result.error
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-i", "--index", default="esco")
    parser.add_argument("--postings", type=int, default=20_000, help="in the large run")
    parser.add_argument("--characters", type=int, default=MAX_DESCRIPTION_CHARACTERS)
    options = parser.parse_args()
    data = data_folder()

    counts = options.postings // GROWTH, options.postings
    small, large = runs = [annotate(data, options.index, count) for count in counts]
    print("| Postings | Seconds | Postings/s | Peak MB |\n|---|---|---|---|")
    for count, (seconds, megabytes) in zip(counts, runs, strict=True):
        print(f"| {count:,} | {seconds:.1f} | {count / seconds:.1f} | {megabytes:.0f} |")

    lengths = options.characters // GROWTH, options.characters
    short, long = times = [query_seconds(data, options.index, length) for length in lengths]
    print("\n| Characters | Seconds | ms per 1,000 |\n|---|---|---|")
    for length, seconds in zip(lengths, times, strict=True):
        print(f"| {length:,} | {seconds:.2f} | {seconds / length * 1e6:.1f} |")

    checks = [
        (f"time for {GROWTH} times the postings", large[0] / small[0], MAX_TIME_RATIO),
        (f"memory for {GROWTH} times the postings", large[1] / small[1], MAX_MEMORY_RATIO),
        ("peak MB", large[1], MAX_MEGABYTES),
        (f"time for {GROWTH} times the length", long / short, MAX_TIME_RATIO),
    ]
    print()
    for name, value, limit in checks:
        print(f"{'ok  ' if value <= limit else 'FAIL'} {name}: {value:.2f} (limit {limit})")
    sys.exit(any(value > limit for _, value, limit in checks))


if __name__ == "__main__":
    main()
