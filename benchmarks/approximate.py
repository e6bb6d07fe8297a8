"""Recall of FAISS factory strings against exact search: python benchmarks/approximate.py

The vectors are those of ESCO's occupation names, and the queries the titles of real postings.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from data import data_folder, read_json_lines

from skillsearch.encoders.cache import embed_cached
from skillsearch.encoders.loading import load_encoder
from skillsearch.index.files import Files
from skillsearch.index.vectors import EXACT, VectorIndex, write_vectors
from skillsearch.recipe import DEFAULT_ENCODER, Neighbours
from skillsearch.sources.esco import esco_files, read_esco

FACTORIES = EXACT, "IVF256,Flat", "IVF256,SQ8", "IVF256,PQ96x4fs"


def main() -> None:
    encoder, settings = load_encoder(DEFAULT_ENCODER, "cpu"), Neighbours()
    occupations = read_esco(esco_files(data_folder() / "esco")).occupations
    vectors = embed_cached(encoder, [name for o in occupations for name in o.names], "Embedding")
    titles = [posting["title"] for posting in read_json_lines("mcf/valid.jsonl.gz")]
    queries, exact = embed_cached(encoder, titles, "Embedding"), None
    print(
        f"| {len(vectors):,} vectors | Recall@{settings.nearest} | MB | CPU ms |\n|---|---|---|---|"
    )
    for factory in FACTORIES:
        with tempfile.TemporaryDirectory() as folder:
            files = Files(Path(folder))
            write_vectors(files, "titles", vectors, factory)
            index, start = VectorIndex(files, "titles", "cpu", settings.probes), time.process_time()
            _, found = index.search(queries, settings.nearest)
            each = 1000 * (time.process_time() - start) / len(queries)
            size = Path(folder, "titles.faiss").stat().st_size / 1e6
        exact = found if exact is None else exact
        recall = np.mean([np.isin(wanted, own) for wanted, own in zip(exact, found, strict=True)])
        print(f"| `{factory}` | {recall:.3f} | {size:.0f} | {each:.2f} |")


if __name__ == "__main__":
    main()
