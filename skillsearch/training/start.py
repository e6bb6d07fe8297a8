"""The classifier before training."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from skillsearch.arrays import Floats
from skillsearch.encoders.hub import TORCH_FILES, model_folder
from skillsearch.encoders.static import StaticEncoder
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import STATIC_ENCODER, Training
from skillsearch.training.examples import Example
from skillsearch.training.inputs import Inputs, common_words
from skillsearch.training.model import Shape, Xmlc


def vocabulary_of(examples: Sequence[Example], settings: Training) -> list[str] | None:
    texts = (f"{posting.title} {posting.description}" for posting, _ in examples)
    return common_words(texts, settings.fewest_uses) if settings.fewest_uses else None


def untrained(
    settings: Training,
    names: Sequence[str],
    definitions: Floats,
    examples: Sequence[Example],
    vocabulary: list[str] | None,
) -> tuple[Xmlc, Inputs]:
    """`names` and the vectors of the `definitions` have a row for each skill."""
    torch.manual_seed(settings.seed)
    encoder, width, tokenizer = _pretrained(settings)
    inputs = Inputs(tokenizer, settings.max_tokens, vocabulary)
    shape = Shape(len(names), definitions.shape[1], tokenizer.get_vocab_size(), width)
    model = Xmlc(encoder, settings, shape)
    if model.names is not None:
        model.names.learn_names(inputs.ids(names))
    if model.labels is not None:
        model.labels.data = torch.tensor(definitions)
    if settings.loss == "sigmoid":
        # Without its frequency as a start, each output spends the first epochs learning "no".
        uses = np.bincount([c for _, skills in examples for c in skills], minlength=len(names))
        model.bias.data = torch.logit(torch.tensor((uses + 0.5) / (len(examples) + 1))).float()
        model.bias.data -= 2 * (model.labels is not None)
    return model, inputs


def _pretrained(settings: Training) -> tuple[Any, int, Any]:
    """The encoder, its width and its tokenizer."""
    if settings.encoder == STATIC_ENCODER:
        static = StaticEncoder()
        table = torch.nn.Embedding.from_pretrained(torch.tensor(static.table))  # type: ignore[no-untyped-call]
        return table, static.dimensions, static.tokenizer

    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = model_folder(settings.encoder, TORCH_FILES, ("*.safetensors", "config.json"))
    try:
        encoder = AutoModel.from_pretrained(folder, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(folder)
        fast = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    except (OSError, ValueError, AttributeError) as error:
        raise SkillsearchError(
            f"{settings.encoder} is not an encoder with safetensors weights and a fast "
            f"tokenizer: {error}"
        ) from error
    positions = getattr(encoder.config, "max_position_embeddings", settings.max_tokens)
    if settings.max_tokens > (most := min(positions, tokenizer.model_max_length)):
        raise SkillsearchError(
            f"{settings.encoder} reads at most {most} tokens. Lower max_tokens in the recipe."
        )
    return encoder, encoder.config.hidden_size, fast
