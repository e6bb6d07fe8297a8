"""The GPU against the CPU. Half precision sets the tolerances."""

import faiss
import numpy as np
import pytest

import skillsearch
from skillsearch.arrays import unit
from skillsearch.building import build
from skillsearch.devices import choose_device
from skillsearch.encoders.loading import load_encoder
from skillsearch.index.files import Files
from skillsearch.index.vectors import VectorIndex, write_vectors
from skillsearch.recipe import DEFAULT_ENCODER

POSTINGS = [
    ("registered nurse", ""),
    ("data engineer", "You will build data pipelines in Python and SQL, and mentor others."),
]

needs_faiss_gpu = pytest.mark.skipif(not faiss.get_num_gpus(), reason="FAISS sees no GPU")


@pytest.fixture(scope="module")
def cuda():
    try:
        return choose_device("cuda")
    except skillsearch.SkillsearchError as error:
        pytest.skip(str(error))


def scores(engine, posting):
    skills = engine.query(*posting, top=0, min_score=0).skills
    return {skill.id: skill.score for skill in skills}


def assert_alike(one, other):
    """Of the best 20, at least 18 are shared, and the median score is within 0.02."""
    best = list(one)[:20]
    assert one.keys() == other.keys()
    assert len(set(best) & set(list(other)[:20])) >= 18
    assert np.median([abs(one[skill] - other[skill]) for skill in best]) < 0.02


def test_the_encoder_agrees(cuda):
    texts = ["SQL", "registered nurse", "You will lead a small kitchen team. " * 80]
    on_cpu, on_gpu = (load_encoder(DEFAULT_ENCODER, d).encode(texts) for d in ("cpu", cuda))
    for expected, found in zip(on_cpu, on_gpu, strict=True):
        assert expected.vector @ found.vector > 0.999
        assert (unit(expected.tokens) * unit(found.tokens)).sum(axis=1).min() > 0.99
        np.testing.assert_array_equal(found.offsets, expected.offsets)


@needs_faiss_gpu
@pytest.mark.parametrize("depth", [10, 2048, 2049, 5000])
@pytest.mark.parametrize("factory", ["Flat", "IVF16,Flat", "HNSW16"])
def test_faiss_agrees_at_any_depth(tmp_path, factory, depth):
    vectors = unit(np.random.default_rng(0).standard_normal((5000, 64), np.float32))
    write_vectors(files := Files(tmp_path), "test", vectors, factory)
    on_cpu, on_gpu = (VectorIndex(files, "test", device, probes=16) for device in ("cpu", "cuda"))
    (expected, _), (found, rows) = (index.search(vectors[:30], depth) for index in (on_cpu, on_gpu))
    np.testing.assert_allclose(found, expected, atol=1e-4)
    true = np.take_along_axis(vectors[:30] @ vectors.T, rows, axis=1)
    np.testing.assert_allclose(found[rows >= 0], true[rows >= 0], atol=1e-4)
    # Equal results alone would also come from a silent return to the CPU.
    assert (on_gpu._gpu_index is None) == (factory == "HNSW16")


@pytest.mark.parametrize("posting", POSTINGS)
def test_a_query_agrees(cuda, home, posting):
    on_cpu, on_gpu = (skillsearch.open("starter", device=device) for device in ("cpu", cuda))
    assert_alike(scores(on_cpu, posting), scores(on_gpu, posting))


def test_a_ranking_deeper_than_2048_agrees(cuda, home, tmp_path):
    labels = [skill.label for skill in skillsearch.open("starter").index.skills]
    (path := tmp_path / "skills.txt").write_text("".join(f"{x}\nteaching {x}\n" for x in labels))
    build("deep", sources=[path], device=cuda)
    on_cpu, on_gpu = (skillsearch.open("deep", device=device) for device in ("cpu", cuda))
    expected, found = scores(on_cpu, POSTINGS[1]), scores(on_gpu, POSTINGS[1])
    assert len(found) > 2048
    assert_alike(expected, found)


def test_an_index_built_on_the_gpu_answers_on_the_cpu(cuda, home):
    expected = scores(
        skillsearch.open(build("starter", device="cpu").folder, device="cpu"), POSTINGS[1]
    )
    found = scores(
        skillsearch.open(build("starter", device=cuda).folder, device="cpu"), POSTINGS[1]
    )
    assert_alike(expected, found)
