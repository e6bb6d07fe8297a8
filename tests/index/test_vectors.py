import numpy as np
import pytest

from skillsearch import SkillsearchError
from skillsearch.arrays import unit
from skillsearch.index.files import Files
from skillsearch.index.vectors import EXACT, VectorIndex, write_vectors

_random = np.random.default_rng(0)
VECTORS = unit(_random.standard_normal((3000, 32), np.float32))
QUERIES = unit(_random.standard_normal((40, 32), np.float32))
COSINES = QUERIES @ VECTORS.T


@pytest.fixture
def make(tmp_path):
    def make(factory=EXACT, probes=1):
        files = Files(tmp_path / f"índice {probes}")
        files.folder.mkdir()
        write_vectors(files, "test", VECTORS, factory)
        return VectorIndex(files, "test", "cpu", probes)

    return make


@pytest.mark.parametrize("depth", [1, 50, 2500, 5000])
def test_exact_search_agrees_with_numpy(make, depth):
    cosines, rows = make().search(QUERIES, depth)
    np.testing.assert_allclose(cosines, -np.sort(-COSINES)[:, :depth], atol=1e-5)
    np.testing.assert_allclose(cosines, np.take_along_axis(COSINES, rows, 1), atol=1e-5)
    assert all(len(set(found)) == len(found) for found in rows)


def test_the_whole_ranking_agrees_with_numpy(make):
    index = make()
    np.testing.assert_array_equal(index.vectors, VECTORS)
    np.testing.assert_allclose(index.cosines(QUERIES), COSINES, atol=1e-5)


def test_no_queries_get_no_answers(make):
    assert make().search(QUERIES[:0], 5)[1].shape == (0, 5)


def test_an_inverted_index_finds_more_with_more_probes(make):
    def recall(probes):
        rows = make("IVF16,Flat", probes).search(QUERIES, 1)[1]
        return np.mean(rows[:, 0] == COSINES.argmax(axis=1))

    assert recall(1) < recall(16) == 1


@pytest.mark.parametrize("factory", ["Nonsense", "IVF4096,Flat"])
def test_a_factory_that_cannot_work_is_explained(make, factory):
    with pytest.raises(SkillsearchError, match=f"FAISS cannot make '{factory}' of 3,000 vectors"):
        make(factory)
