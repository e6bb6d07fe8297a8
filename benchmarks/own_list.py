"""A team's list of 400 bare names, on TECH and HOUSE: python benchmarks/own_list.py [RECIPE]

The list has 200 of the test files' labels and 200 other ESCO labels, drawn at random. A sentence
keeps the labels that are on the list.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from data import data_folder, read_csv
from processes import SKILLSEARCH

from skillsearch.sources.esco import esco_files, read_esco

NAMES = 400


def run(*arguments: object) -> str:
    command = [*SKILLSEARCH, "-q", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(recipe: str = "default") -> None:
    draw = random.Random(0)
    labels = {skill.label for skill in read_esco(esco_files(data_folder() / "esco")).skills}
    rows = [row for name in ("tech", "house") for row in read_csv(f"sentences/{name}_test.csv")]
    tested = labels & {row["label"] for row in rows}
    names = [n for pool in (tested, labels - tested) for n in draw.sample(sorted(pool), NAMES // 2)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLSEARCH_HOME"] = scratch
        os.environ.pop("SKILLSEARCH_DB", None)
        Path(scratch, "names.txt").write_text("\n".join(names))
        with Path(scratch, "sentences.csv").open("w", newline="") as file:
            kept = [(row["sentence"], row["label"]) for row in rows if row["label"] in names]
            csv.writer(file).writerows([("sentence", "label"), *kept])
        run("build", "own", "--from", Path(scratch, "names.txt"), "--recipe", recipe)
        for path in (
            Path(scratch, "sentences.csv"),
            data_folder() / "sentences/skillspan_dev.jsonl.gz",
        ):
            result = json.loads(run("eval", path, "-i", "own", "--format", "json"))
            figures = {
                name: round(e["value"], 3) for name, e in result["rows"][0]["metrics"].items()
            }
            print(result["cases"], result["data"], figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
