"""Encoders side by side on the validation sentences: python benchmarks/encoders.py [ENCODER]...

To keep a large encoder's build short, the index has the sentences' labels and other ESCO skills
drawn at random, 2,500 in all. So the figures compare encoders, and are higher than on all of ESCO.
"""

import csv
import json
import random
import sys
from pathlib import Path

from data import data_folder, read_csv
from processes import SKILLSEARCH, figures_of, measure, own_home

from skillsearch.recipe import DEFAULT_ENCODER
from skillsearch.sources.esco import esco_files, read_esco

SKILLS = 2500


def main(encoders: list[str]) -> None:
    rows = [
        row for name in ("tech", "house") for row in read_csv(f"sentences/{name}_validation.csv")
    ]
    labels, skills = (
        {row["label"] for row in rows},
        list(read_esco(esco_files(data_folder() / "esco")).skills),
    )
    random.Random(0).shuffle(skills)
    skills = sorted(skills, key=lambda skill: skill.label not in labels)[:SKILLS]
    with own_home() as folder:
        listed = [{"label": s.label, "definition": s.definition} for s in skills]
        (folder / "skills.json").write_text(json.dumps(listed))
        with (folder / "sentences.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [("sentence", "label"), *((r["sentence"], r["label"]) for r in rows)]
            )
        for encoder in encoders:
            recipe = Path(folder, "recipe.toml")
            recipe.write_text(f'encoder = "{encoder}"\nsignals = ["definitions", "mentions"]')
            build = "build", "own", "--from", folder / "skills.json", "--recipe", recipe
            cost = measure(*SKILLSEARCH, "-q", *build)
            print(
                encoder,
                f"built in {cost.seconds:.0f} s",
                figures_of(folder / "sentences.csv", "own"),
            )


if __name__ == "__main__":
    main(sys.argv[1:] or [DEFAULT_ENCODER, "sentence-transformers/all-mpnet-base-v2"])
