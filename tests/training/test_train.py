import json
import subprocess
import sys

import numpy as np
import pytest

import skillsearch
from skillsearch.encoders.runtime import OnnxModel
from skillsearch.index.files import Files
from skillsearch.taxonomy import Occupation, Skill
from skillsearch.training import loop
from skillsearch.training.examples import Example, bootstrap, of_occupations
from skillsearch.training.export import TorchModel
from tests.postings import labelled_postings, write_postings

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PAPER = f'''encoder = "{MINILM}"\npooling = "cls"\nlabel_vectors = "none"\nname_attention = false
fewest_uses = 2\nmax_tokens = 16\nfrozen = true\nmost_steps = 4\nbatch = 8\ncab = "mixed"'''


def use_recipe(home, name, text):
    """Stores a recipe without the build that `build --recipe` would cost."""
    from skillsearch.store import Store

    with Store() as store:
        store.save(name, store.taxonomy(name), text)
    return home / "indexes" / name


def assert_onnx_equals_torch(folder):
    draw = np.random.default_rng(0)
    for shape in ((1, 3), (3, 14)):
        batch = [{"ids": draw.integers(1000, 9000, shape), "segments": draw.integers(1, 3, shape)}]
        expected = next(TorchModel(Files(folder), "cpu").run(batch))
        assert next(OnnxModel(folder / "model.onnx").run(batch)) == pytest.approx(
            expected, abs=0.05
        )


def test_a_trained_model_ranks_survives_builds_and_goes_stale(cli, tagged, home, tmp_path):
    root = use_recipe(home, "tagged", "[training]\nbatch = 32\nepochs = 3")
    result = cli("train", "tagged", "--valid", tagged)
    assert result.exit_code == 0, result.stderr
    assert float(result.stdout.split("of ")[1].split()[0]) > 0.6
    assert_onnx_equals_torch(root / "model")

    script = (
        "import skillsearch, sys; skillsearch.open('tagged').query('cook'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "onnxruntime" in loaded.stdout.split()
    assert "torch" not in loaded.stdout.split()

    assert cli("build", "tagged").exit_code == 0
    skills = skillsearch.open("tagged").query("cook", min_score=0, explain=True).skills
    assert "classifier" in skills[0].signals

    (tmp_path / "other.txt").write_text("juggling\nfire eating\n")
    result = cli("build", "tagged", "--from", tmp_path / "other.txt")
    assert "left out. Run: skillsearch train tagged" in result.stderr
    assert "classifier" not in skillsearch.open("tagged").index.manifest.signals


def test_an_interrupted_run_resumes_to_the_same_weights(cli, tagged, home, monkeypatch):
    root = use_recipe(home, "tagged", "[training]\nepochs = 2\nbottleneck = 16")
    monkeypatch.setattr(
        "skillsearch.train.build", lambda name, device: skillsearch.open(name).index
    )
    (root / "checkpoint").write_bytes(b"PK\x03\x04 cut short")
    assert "is damaged. Starting anew" in cli("train", "tagged").stderr
    unbroken = (root / "model" / "weights.safetensors").read_bytes()

    step, steps = loop.Trainer._step, iter(range(100))

    def interrupted(*arguments):
        if next(steps) == 7:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(loop.Trainer, "_step", interrupted)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    assert cli("train", "tagged").exit_code == 1
    assert "Resuming after step 7" in cli("train", "tagged").stderr
    assert (root / "model" / "weights.safetensors").read_bytes() == unbroken


def test_a_transformer_with_the_papers_head_trains_and_reads_long_text(cli, tagged, home):
    root = use_recipe(home, "tagged", f"[training]\n{PAPER}")
    assert cli("train", "tagged").exit_code == 0
    assert_onnx_equals_torch(root / "model")
    assert "the" not in json.loads((root / "model" / "card.json").read_text())["vocabulary"]
    assert skillsearch.open("tagged").query("cook", "Experience of baking. " * 300).status == "ok"


def test_an_occupation_whose_links_weigh_nothing_is_no_example():
    occupations = [Occupation("o", "cook", optional=("a",))]
    assert of_occupations(occupations, {"a": 0}, optional_link=0.5)
    assert not of_occupations(occupations, {"a": 0}, optional_link=0)


def test_occupations_train_a_classifier_too(cli, home):
    use_recipe(home, "starter", '[title_training]\nencoder = "static"\nmost_steps = 10')
    result = cli("train", "starter")
    assert "titles" in result.stderr
    skills = skillsearch.open("starter").query("registered nurse", explain=True).skills
    assert skills[0].signals["classifier"] > 0


@pytest.mark.parametrize(
    ("postings", "message"),
    [
        (labelled_postings(10), "has 10 labelled postings"),
        ([p | {"skills": ["typing"]} for p in labelled_postings(110)], "a single skill"),
    ],
)
def test_too_little_to_learn_from_is_refused(cli, tmp_path, postings, message):
    cli("build", "small", "--postings", write_postings(tmp_path / "small.jsonl", postings))
    before = skillsearch.open("small").build
    result = cli("train", "small")
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert skillsearch.open("small").query("typist").build == before


def test_cab_has_an_example_for_each_skill_and_each_posting():
    skills = [Skill(label, label) for label in ("baking", "plating", "welding")]
    real = [Example(skillsearch.Posting(title="cook"), {0: 1.0, 1: 1.0})]
    *names, joined = bootstrap(skills, real, hidden=0, seed=0)
    assert [(e.posting.description, e.skills) for e in names] == [
        (skill.label, {at: 1.0}) for at, skill in enumerate(skills)
    ]
    assert sorted(joined.posting.description.split(", ")) == ["baking", "plating"]
    assert joined.skills == real[0].skills


def test_the_model_and_its_loop_import_neither_faiss_nor_the_store():
    script = (
        "import skillsearch.training.loop, skillsearch.training.start, sys; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert {"torch", "faiss", "sqlalchemy"} & set(loaded.stdout.split()) == {"torch"}
