"""The public data under SKILLSEARCH_DATA."""

import csv
import gzip
import json
import os
import sys
from pathlib import Path


def data_folder() -> Path:
    if not os.environ.get("SKILLSEARCH_DATA"):
        print("Skipped: set SKILLSEARCH_DATA to the folder of public data (see docs/results.md).")
        sys.exit(0)
    return Path(os.environ["SKILLSEARCH_DATA"])


def read_csv(name: str, delimiter: str = ",") -> list[dict[str, str]]:
    with (data_folder() / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def read_json_lines(name: str) -> list[dict]:
    with gzip.open(data_folder() / name, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
