"""Fit the token tagger on SkillSpan's spans and on model-written text from other trades."""

import random

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, relu

from benchmarks.fit import examples
from benchmarks.fit.output import save_arrays
from skillsearch.arrays import unit
from skillsearch.encoders.loading import load_encoder
from skillsearch.learned import ADAPTED_ENCODERS
from skillsearch.sources.catalogue import read_catalogue

UNKNOWN = -1
WIDTH, STEPS, BATCH, RATE = 96, 2000, 384, 3e-3
TOKEN_SCALE, SENTENCE_SCALE = 10, 5


def marked_texts() -> list[tuple[str, np.ndarray]]:
    """Texts with a mark for each character: 1 in a skill, 0 outside, or UNKNOWN."""
    draw = random.Random(0)
    texts = list(examples.skillspan_marks().items())
    blurb = examples.lines("no-skill.txt") + examples.lines("no-skill-headings.txt")
    texts += [(text, np.zeros(len(text))) for text in blurb]
    for sentence, span, _ in draw.sample(examples.written_sentences(), 1200):
        marks, start = np.full(len(sentence), UNKNOWN), sentence.index(span)
        marks[start : start + len(span)] = 1
        texts.append((sentence, marks))
    skills = draw.sample(examples.esco().skills, 800) + draw.sample(read_catalogue().skills, 800)
    return texts + [(skill.label, np.ones(len(skill.label))) for skill in skills]


def fit(encoder: str, texts: list[tuple[str, np.ndarray]]) -> dict[str, np.ndarray]:
    encoded = load_encoder(encoder, "cpu").encode([text for text, _ in texts])
    marks = np.concatenate([m[e.offsets[:, 0]] for (_, m), e in zip(texts, encoded, strict=True)])
    owners = np.repeat(np.arange(len(texts)), [len(own.tokens) for own in encoded])
    tokens = TOKEN_SCALE * torch.tensor(unit(np.concatenate([own.tokens for own in encoded])))
    sentences = SENTENCE_SCALE * torch.tensor(np.array([own.vector for own in encoded]))

    torch.manual_seed(0)
    draw, known = np.random.default_rng(0), np.flatnonzero(marks != UNKNOWN)
    hidden, output = torch.nn.Linear(2 * tokens.shape[1], WIDTH), torch.nn.Linear(WIDTH, 1)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.05)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        rows = draw.choice(known, BATCH)
        inputs = dropout(torch.cat([tokens[rows], sentences[owners[rows]]], 1), 0.25)
        logits = output(dropout(relu(hidden(inputs)), 0.2))[:, 0]
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(logits, torch.tensor(marks[rows]).float()).backward()
        optimiser.step()
    token, sentence = hidden.weight.T.chunk(2)
    weights = {"token": TOKEN_SCALE * token, "sentence": SENTENCE_SCALE * sentence}
    weights |= {"offsets": hidden.bias, "output": output.weight[0], "bias": output.bias}
    return {f"{encoder} {name}": own.detach().half().numpy() for name, own in weights.items()}


def main() -> None:
    texts = marked_texts()
    arrays = {k: a for encoder in ADAPTED_ENCODERS for k, a in fit(encoder, texts).items()}
    save_arrays("tagger", arrays, ", ".join(ADAPTED_ENCODERS))


if __name__ == "__main__":
    main()
