"""The JSON that the service takes and gives. A `Result` is described by its own class."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from skillsearch.results import Result

MAX_POSTINGS = 1_000


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class PostingText(_Request):
    """A job title, a description (plain text, HTML or Markdown), or both."""

    title: str | None = Field(None, examples=["data engineer"])
    description: str | None = Field(None, examples=["You will write SQL and Python."])


_Top = Annotated[int, Field(ge=0, le=1_000_000, description="The most skills; 0 is no limit.")]


class _Selection(_Request):
    index: str | None = Field(None, description="A name from /v1/indexes, else the default.")
    min_score: float | None = Field(
        None, ge=0, le=1, description="The lowest score, else the index's threshold."
    )
    kind: Literal["all", "stated", "inferred"] = "all"
    only: list[str] | None = Field(None, description="Consider only these ids or labels.")
    define: bool = Field(False, description="Have an LLM define each title. Needs --allow-define.")


class QueryRequest(_Selection, PostingText):
    top: _Top = 20
    with_: list[str] = Field(
        [], alias="with", description="Ids or labels of skills that the job is known to need."
    )
    explain: bool = Field(False, description="Add each skill's `signals`.")


class AnnotateRequest(_Selection):
    postings: list[PostingText] = Field(max_length=MAX_POSTINGS)
    top: _Top = 0


class Results(BaseModel):
    results: list[Result] = Field(description="One for each posting, in order.")


class PlainText(BaseModel):
    title: str
    description: str


class _Entry(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    label: str
    aliases: list[str]
    definition: str = Field(description="The publisher's, else a model-written one, else empty.")
    broader: list[str]


class SkillEntry(_Entry):
    type: str
    reuse: str
    collections: list[str]


class OccupationEntry(_Entry):
    isco: str
    essential: list[str] = Field(description="Skill ids.")
    optional: list[str] = Field(description="Skill ids.")


class Skills(BaseModel):
    skills: list[SkillEntry]


class Occupations(BaseModel):
    occupations: list[OccupationEntry]


class Label(BaseModel):
    id: str
    label: str
    match: str = Field(description="The label or alias that matched.")


class Labels(BaseModel):
    labels: list[Label]


class IndexEntry(BaseModel):
    name: str
    default: bool


class Indexes(BaseModel):
    indexes: list[IndexEntry]


class Health(BaseModel):
    status: Literal["ok"]


class Failure(BaseModel):
    status: Literal["error"]
    error: str = Field(description="What is wrong and what to do, in one line.")
