import numpy as np
import pytest
from scipy.sparse import csr_array

from skillsearch.arrays import sigmoid
from skillsearch.ranking.cooccurrence import regress
from skillsearch.ranking.network import Network


@pytest.mark.parametrize("shape", [(15, 40), (60, 12)])
def test_cooccurrence_weights_are_those_of_the_closed_form(shape):
    texts = (np.random.default_rng(0).random(shape) < 0.3).astype(np.float32)
    inverse = np.linalg.inv(texts.T @ texts + 5 * np.eye(shape[1]))
    expected = np.eye(shape[1]) - inverse / inverse.diagonal()
    assert regress(csr_array(texts), 5, 100).toarray() == pytest.approx(expected, abs=1e-4)


def test_the_network_learns_probabilities_and_copes_with_a_missing_group():
    draw = np.random.default_rng(0)
    features = np.c_[draw.normal(size=(40_000, 3)), np.ones(40_000)].astype(np.float32)
    chances = sigmoid(2 * np.abs(features[:, 0]) - 2 + features[:, 1])
    truth = (draw.random(len(chances)) < chances).astype(np.float32)
    network = Network.fit(features, truth, np.ones_like(truth), np.zeros_like(truth), [[1, 3]])
    assert np.abs(sigmoid(network.logits(features)) - chances).mean() < 0.03
    features[:, [1, 3]] = np.nan
    assert sigmoid(network.logits(features)).mean() == pytest.approx(truth.mean(), abs=0.03)
