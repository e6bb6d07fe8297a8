"""Fit two residual matrices that bring sentences and the skills they state together."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from benchmarks.fit import examples
from benchmarks.fit.output import save_arrays
from skillsearch.index.draft import Draft
from skillsearch.paths import home
from skillsearch.recipe import DEFAULT_ENCODER, Recipe

STEPS, LEARNING_RATE, DECAY = 300, 1e-3, 1.0
SENTENCES, ALIASES, NEGATIVES = 256, 128, 3000  # in a step
SCALE = 20


def main() -> None:
    draft = Draft(home(), examples.esco(), (), Recipe(), "cpu")
    skills = torch.from_numpy(draft.skill_vectors)
    written = examples.written_sentences()
    sentences = [(text, draft.columns[w.skill]) for w in written for text in (w.sentence, w.span)]
    # Only aliases that are no part of the skill's vector have something to teach.
    kept = draft.recipe.definitions.names
    aliases = [(name, at) for at, skill in enumerate(draft.skills) for name in skill.names[kept:]]
    vectors = torch.from_numpy(draft.embed([text for text, _ in sentences + aliases], "examples"))
    answers = torch.tensor([skill for _, skill in sentences + aliases])

    random = np.random.default_rng(0)
    identity = torch.eye(skills.shape[1])
    shifts = {
        side: torch.zeros_like(identity, requires_grad=True) for side in ("sentence", "skill")
    }
    optimiser = torch.optim.AdamW(shifts.values(), weight_decay=DECAY)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
        rows = np.r_[
            random.choice(len(sentences), SENTENCES),
            len(sentences) + random.choice(len(aliases), ALIASES),
        ]
        others = torch.from_numpy(random.choice(len(skills), NEGATIVES, replace=False))
        columns, targets = torch.cat([answers[rows], others]).unique(return_inverse=True)
        queries = normalize(vectors[rows] @ (identity + shifts["sentence"]))
        keys = normalize(skills[columns] @ (identity + shifts["skill"]))
        optimiser.zero_grad()
        cross_entropy(SCALE * queries @ keys.T, targets[: len(rows)]).backward()
        optimiser.step()
    matrices = {side: (identity + shift).detach().half().numpy() for side, shift in shifts.items()}
    save_arrays("adapter", matrices, DEFAULT_ENCODER)


if __name__ == "__main__":
    main()
