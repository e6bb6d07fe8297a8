import numpy as np
import pytest

from skillsearch import SkillsearchError
from skillsearch.encoders.base import embed
from skillsearch.encoders.cache import embed_cached
from skillsearch.encoders.loading import load_encoder
from skillsearch.encoders.sentence_transformer import TorchEncoder
from skillsearch.recipe import DEFAULT_ENCODER, STATIC_ENCODER

TEXTS = [
    "SQL",
    "welding",
    "registered nurse",
    "Café manager 😀 wanted, 厨师 too",
    "You will plan menus, order stock and lead a small kitchen team.",
]
LONG = "The office is near the station. " * 150


@pytest.fixture(scope="module")
def torch_encoder():
    pytest.importorskip("sentence_transformers", reason="needs the 'train' extra")
    return TorchEncoder(DEFAULT_ENCODER, "cpu")


@pytest.fixture(params=[DEFAULT_ENCODER, STATIC_ENCODER, "torch"])
def encoder(request):
    if request.param == "torch":
        return request.getfixturevalue("torch_encoder")
    return load_encoder(request.param, "cpu")


def test_onnx_agrees_with_torch(torch_encoder):
    texts = [*TEXTS, LONG]
    ours = load_encoder(DEFAULT_ENCODER, "cpu").encode(texts)
    for onnx, torch in zip(ours, torch_encoder.encode(texts), strict=True):
        np.testing.assert_allclose(onnx.vector, torch.vector, atol=1e-4)
        np.testing.assert_allclose(onnx.tokens, torch.tokens, atol=1e-3)
        np.testing.assert_array_equal(onnx.offsets, torch.offsets)


@pytest.mark.usefixtures("torch_encoder")
def test_onnx_agrees_with_sentence_transformers_own_pooling():
    from sentence_transformers import SentenceTransformer

    reference = SentenceTransformer(DEFAULT_ENCODER, device="cpu", local_files_only=True)
    ours = embed(load_encoder(DEFAULT_ENCODER, "cpu"), TEXTS)
    np.testing.assert_allclose(ours, reference.encode(TEXTS), atol=1e-4)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    alone = np.concatenate([embed(encoder, [text]) for text in TEXTS])
    together = embed(encoder, [*TEXTS, LONG, *["baking", "staff nurse"] * 20])
    np.testing.assert_allclose(together[: len(TEXTS)], alone, atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(alone, axis=1), 1, atol=1e-5)


def test_a_long_text_is_read_to_its_end(encoder):
    text = LONG + "You will weld."
    encoded, other = encoder.encode([text, LONG + "You will cook."])
    assert "".join(text[start:end] for start, end in encoded.offsets) == text.replace(" ", "")
    assert encoded.tokens.shape == (len(encoded.offsets), encoder.dimensions)
    assert np.abs(encoded.vector - other.vector).max() > 1e-4


def test_offsets_are_code_points(encoder):
    text = "😀 \ud83d café SQL"
    start, end = encoder.encode([text])[0].offsets[-1]
    assert text[start:end] == "SQL"


def test_empty_input_gives_finite_vectors(encoder):
    assert embed(encoder, []).shape == (0, encoder.dimensions)
    assert np.isfinite(embed(encoder, ["", " \n"])).all()


def test_cached_vectors_equal_new_ones_and_belong_to_one_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path))
    texts = [*TEXTS, TEXTS[0]]
    for encoder in (load_encoder(name, "cpu") for name in (DEFAULT_ENCODER, STATIC_ENCODER)):
        first = embed_cached(encoder, texts, "Embedding")
        np.testing.assert_array_equal(embed_cached(encoder, texts, "Embedding"), first)
        np.testing.assert_allclose(first, embed(encoder, texts), atol=1e-3)


def test_a_damaged_cache_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path))
    encoder = load_encoder(DEFAULT_ENCODER, "cpu")
    embed_cached(encoder, TEXTS, "Embedding")
    [path] = (tmp_path / "cache").iterdir()
    path.write_text("not a database" * 100)
    with pytest.raises(SkillsearchError, match=f"{path.name}.*delete it"):
        embed_cached(encoder, TEXTS, "Embedding")
