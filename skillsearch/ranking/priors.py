"""What makes a skill likely for any job, before the job is known."""

from typing import TYPE_CHECKING

import numpy as np

from skillsearch.index.files import Arrays

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

_REUSE_LEVELS = ("transversal", "cross-sector", "occupation-specific")


def priors_of(draft: "Draft") -> Arrays:
    """Features of skills alone, each (skills,)."""
    skills, vectors = draft.skills, draft.skill_vectors
    jobs = draft.taxonomy.occupations or draft.catalogue.occupations
    titles = draft.embed([job.label for job in jobs], "job titles")
    typical_job = titles.sum(axis=0) / max(len(jobs), 1)
    sample = vectors[:: len(vectors) // 2000 + 1]
    links = np.log1p((draft.links > 0).sum(axis=0))
    priors = {
        "hubness": vectors @ typical_job,  # Some skills are close to every title.
        # Spreading favours crowds, such as a hundred programming languages with one definition.
        "crowding": np.log(np.exp((vectors @ sample.T - 1) / 0.12).clip(max=0.3).mean(axis=1)),
        "log links": links,
        "knowledge": np.array([skill.type == "knowledge" for skill in skills]),
        **{level: np.array([skill.reuse == level for skill in skills]) for level in _REUSE_LEVELS},
    }
    return {name: values.astype(np.float32) for name, values in priors.items()}
