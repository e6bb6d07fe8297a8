"""A recipe names an index's encoder, definers and signals, and holds every tuned number."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from skillsearch.errors import SkillsearchError
from skillsearch.paths import shipped

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
STATIC_ENCODER = "static"  # Token vectors distilled from the default encoder.
DEFAULT_DEFINER = "ggml-org/gemma-3-4b-it-qat-GGUF"

SignalName = Literal[
    "definitions", "mentions", "occupations", "neighbours", "classifier", "cooccurrence"
]
Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of the TOML file."""


class Prompt(Section, frozen=True):
    """A recipe's own prompt. `{name}` stands for the skill or the title."""

    skill: Annotated[str, Meta(pattern=r"\{name\}")]
    title: Annotated[str, Meta(pattern=r"\{name\}")]
    system: str = ""


class Definer(Section, frozen=True):
    """One configuration that writes definitions."""

    model: str = DEFAULT_DEFINER
    prompt: str = "styled"  # "plain", "styled", or a key of the recipe's `prompts`
    temperature: Annotated[float, Meta(ge=0)] = 0.7
    seed: int = 0
    max_tokens: Count = 128


class Definitions(Section, frozen=True):
    """Comparing a title with skills."""

    # What stands for a skill beside its written definitions: its names and the publisher's
    # definition in one vector, whichever alias is closest, or nothing.
    own_text: Literal["profile", "best alias", "none"] = "profile"
    names: Count = 4  # in a profile. ESCO's further aliases double the time and add nothing.
    written: Share = 0.25  # the share of the configurations' average, where there is own text
    borrow: bool = True  # from the starter catalogue, for a skill with no definition


class Stating(Section, frozen=True):
    """Finding skills in sentences."""

    candidates: Count = 20  # for the sentence and for each of its phrases
    faiss: str = "Flat"  # a factory string for finding them, among 2,000 skills or more
    window: Count = 3  # tokens
    boldness: float = 1.35  # added to a match's log odds, as the fitted labels are incomplete
    doubt_below: float = 1.8  # log odds that words express a skill, at which a match's odds halve
    tagger_share: Share = 0.7  # of those log odds; the rest is the filter's
    doubt_slope: Positive = 1.3
    skip_below: float = -0.7  # log odds, from words alone, below which a sentence is not encoded
    heading_penalty: float = 5.0  # log odds, under a heading that is surely "Benefits" or the like
    duplicate_cosine: Share = 0.5  # from which two skills for one phrase are near-duplicates
    duplicate_factor: Share = 0.6  # for the worse one, which also stays below the threshold
    title_paraphrase_factor: Share = 0.4  # A title that only resembles a skill implies it.


class Occupations(Section, frozen=True):
    """Inferring skills from the nearest occupations."""

    nearest: Count = 30
    temperature: Positive = 0.04
    optional_link: Share = 0.5  # the weight of an optional skill; an essential one has 1
    spread_temperature: Positive = 0.12  # Skills lend weight to similar ones: exp((cos - 1) / T).
    spread_from: Count = 128
    description_weight: Share = 0.5  # of the description's vector, beside the title's
    stated_weight: Share = 0.4  # of an occupation's overlap with the stated skills
    catalogue: bool = True  # Also ask the starter catalogue's job titles.
    sure_cosine: Share = 0.55  # with the nearest occupation, at which it is half trusted


class Neighbours(Section, frozen=True):
    """Inferring skills from the nearest labelled postings."""

    nearest: Count = 100
    terms: Count = 160  # kept of a posting: its most telling words and pairs of words
    faiss: str = "Flat"  # a factory string for the titles' vectors, such as "IVF4096,PQ48"
    probes: Count = 32  # lists searched in an IVF index


class Training(Section, frozen=True):
    """The classifier of an index with labelled postings."""

    encoder: str = STATIC_ENCODER  # or any Hugging Face encoder
    frozen: bool = False
    max_tokens: Annotated[int, Meta(ge=16)] = 1024  # in a piece of text
    fewest_uses: int = 0  # Above 0, text is lower-cased and loses stop words and rarer words.
    pooling: Literal["cls", "mean"] = "mean"
    bottleneck: Annotated[int, Meta(ge=0)] = 1024  # tanh units; 0 leaves the layer out
    label_vectors: Literal["tuned", "fixed", "none"] = "tuned"  # They start from the definitions.
    name_attention: bool = True  # Each skill looks for its own name among the tokens.
    loss: Literal["sigmoid", "softmax"] = "sigmoid"
    cab: Literal["first", "mixed", "off"] = "first"  # when the artificial examples are shown
    cab_hidden: Share = 0.5  # the share of a posting's names that its artificial example lacks
    epochs: Count = 4
    patience: Count = 2  # epochs without a better validation score
    most_steps: Count = 1_000_000
    batch: Count = 128
    encoder_rate: Positive = 7e-4
    head_rate: Positive = 2e-3
    dropout: Share = 0.3
    token_dropout: Share = 0.2
    title_only: Share = 0.15  # the share of postings shown without their description
    seed: Annotated[int, Meta(ge=0)] = 0


class TitleTraining(Training, frozen=True):
    """The classifier of an index with occupations and few or no labelled postings."""

    encoder: str = DEFAULT_ENCODER
    max_tokens: Annotated[int, Meta(ge=16)] = 48
    bottleneck: Annotated[int, Meta(ge=0)] = 0
    label_vectors: Literal["tuned", "fixed", "none"] = "fixed"
    name_attention: bool = False
    loss: Literal["sigmoid", "softmax"] = "softmax"
    epochs: Count = 1
    encoder_rate: Positive = 1e-4
    head_rate: Positive = 3e-4
    dropout: Share = 0.0
    token_dropout: Share = 0.0
    cab_hidden: Share = 0.0


class Cooccurring(Section, frozen=True):
    ridge: Positive = 50.0
    partners: Count = 100  # kept for each skill


class Ranking(Section, frozen=True):
    # "plain" is the classifier's probability, or without a classifier the definitions' cosine.
    fusion: Literal["learned", "plain"] = "learned"
    threshold: Share = 0.3  # where there are too few labelled postings to choose one
    inferred_for_title: Count = 25  # the most that pass the threshold
    inferred_for_description: Count = 10
    close_cosine: Share = 0.6  # from which a skill is inferred for a title by its meaning alone
    cooccurrence_weight: float = 4.0


class Recipe(Section, frozen=True):
    version: Literal[1] = 1
    encoder: str = DEFAULT_ENCODER
    multilingual: bool = False  # The encoder matches across languages.
    signals: Annotated[tuple[SignalName, ...], Meta(min_length=1)] = get_args(SignalName)
    definers: tuple[Definer, ...] = (Definer(),)
    prompts: dict[str, Prompt] = {}
    definitions: Definitions = Definitions()
    stating: Stating = Stating()
    occupations: Occupations = Occupations()
    neighbours: Neighbours = Neighbours()
    training: Training = Training()
    title_training: TitleTraining = TitleTraining()
    cooccurrence: Cooccurring = Cooccurring()
    ranking: Ranking = Ranking()


def read_recipe(name: str) -> str:
    """The TOML of a shipped recipe or of a file, validated."""
    known = {path.stem: path for path in shipped("indexes").glob("recipes/*.toml")}
    path = known.get(name, Path(name))
    if not path.is_file():
        raise SkillsearchError(
            f"There is no recipe '{name}'. Give a TOML file or one of: {', '.join(sorted(known))}."
        )
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    parse_recipe(text, name)
    return text


def parse_recipe(text: str, name: str = "The stored recipe") -> Recipe:
    try:
        return msgspec.convert(tomllib.loads(text), Recipe)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise SkillsearchError(f"{name} is not a valid recipe: {error}.") from error
