"""A team's list of 400 bare names, on TECH and HOUSE: python benchmarks/own_list.py [RECIPE]

The list has 200 of the test files' labels and 200 other ESCO labels, drawn at random. A sentence
keeps the labels that are on the list.
"""

import csv
import random
import sys

from data import data_folder, read_csv
from processes import SKILLSEARCH, figures_of, measure, own_home

from skillsearch.sources.esco import esco_files, read_esco

NAMES = 400


def main(recipe: str = "default") -> None:
    draw = random.Random(0)
    labels = {skill.label for skill in read_esco(esco_files(data_folder() / "esco")).skills}
    rows = [row for name in ("tech", "house") for row in read_csv(f"sentences/{name}_test.csv")]
    tested = labels & {row["label"] for row in rows}
    names = [n for pool in (tested, labels - tested) for n in draw.sample(sorted(pool), NAMES // 2)]
    with own_home() as folder:
        (folder / "names.txt").write_text("\n".join(names))
        with (folder / "sentences.csv").open("w", newline="") as file:
            kept = [(row["sentence"], row["label"]) for row in rows if row["label"] in names]
            csv.writer(file).writerows([("sentence", "label"), *kept])
        measure(
            *SKILLSEARCH, "-q", "build", "own", "--from", folder / "names.txt", "--recipe", recipe
        )
        print(figures_of(folder / "sentences.csv", "own"))
        print(figures_of(data_folder() / "sentences/skillspan_dev.jsonl.gz", "own"))


if __name__ == "__main__":
    main(*sys.argv[1:])
