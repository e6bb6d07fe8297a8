"""Distil the default encoder into one vector for each token.

The sum of a text's token vectors should point where the encoder's vector does. That is a
least-squares problem once each text's length is fixed, so the two are updated in turn.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from benchmarks.fit import examples
from benchmarks.fit.output import save_arrays
from skillsearch.arrays import unit
from skillsearch.encoders.cache import embed_cached
from skillsearch.encoders.loading import load_encoder
from skillsearch.recipe import DEFAULT_ENCODER
from skillsearch.sources.catalogue import read_catalogue

AXES = 288  # of 384, to stay under 10 MB
PULL = 0.15  # towards a token's vector on its own, which is all that a rare token has


def texts() -> list[str]:
    concepts = [c for t in (examples.esco(), read_catalogue()) for c in t.skills + t.occupations]
    found = [text for c in concepts for text in (*c.names, f"{c.label}: {c.definition}")]
    found += [text for written in examples.written_sentences() for text in written[:2]]
    found += [
        *examples.skillspan_marks(),
        *examples.lines("skill.txt"),
        *examples.lines("no-skill.txt"),
    ]
    return list(dict.fromkeys(found))


def solve(bags: csr_array, targets: np.ndarray, prior: np.ndarray, table: np.ndarray) -> None:
    """A few steps of preconditioned conjugate gradients on `table`."""
    transposed = bags.T.tocsr()
    scale = 1 / (bags.power(2).sum(axis=0) + PULL)[:, None]
    residual = transposed @ (targets - bags @ table) + PULL * (prior - table)
    direction = scale * residual
    size = (residual * direction).sum()
    for _ in range(6):
        change = transposed @ (bags @ direction) + PULL * direction
        step = size / (direction * change).sum()
        table += step * direction
        residual -= step * change
        size, before = (scale * residual**2).sum(), size
        direction = scale * residual + size / before * direction


def main() -> None:
    encoder = load_encoder(DEFAULT_ENCODER, "cpu")
    corpus, tokenizer = texts(), encoder.tokenizer
    targets = embed_cached(encoder, corpus, "Embedding texts")
    ids = [text.ids for text in tokenizer.encode_batch(corpus, add_special_tokens=False)]
    entries = (
        np.ones(sum(map(len, ids)), np.float32),
        np.concatenate(ids),
        np.cumsum([0, *map(len, ids)]),
    )
    bags = csr_array(entries, shape=(len(ids), tokenizer.get_vocab_size()))
    bags.sum_duplicates()

    tokens = [tokenizer.id_to_token(id_).removeprefix("##") for id_ in range(bags.shape[1])]
    prior = embed_cached(encoder, tokens, "Embedding tokens")
    commonness = np.bincount(bags.indices, minlength=len(tokens)).astype(np.float32) / 2000
    prior = (prior - 0.8 * prior.mean(axis=0)) / (1 + commonness[:, None])
    table = prior.copy()
    for _ in range(3):
        lengths = np.linalg.norm(bags @ table, axis=1).clip(1e-3)
        solve(diags_array(1 / lengths) @ bags, targets, prior, table)

    axes = np.linalg.eigh(targets.T @ targets)[1][:, ::-1][:, :AXES].T
    coordinates = table @ axes.T
    scales = np.abs(coordinates).max(axis=1).clip(1e-9) / 127
    codes = np.round(coordinates / scales[:, None]).astype(np.int8)
    student = unit(bags @ (codes * scales[:, None]) @ axes)
    print(f"Mean cosine to the teacher: {(student * targets).sum(axis=1).mean():.3f}")
    save_arrays(
        "static",
        {"codes": codes, "scales": scales, "axes": axes.astype(np.float16)},
        DEFAULT_ENCODER,
    )


if __name__ == "__main__":
    main()
