"""What goes into the engine and what comes out."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Field = Literal["title", "description"]
Kind = Literal["stated", "inferred"]

MAX_TITLE_CHARACTERS = 2_000
MAX_DESCRIPTION_CHARACTERS = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    """A job title, a description (plain text, HTML or Markdown), or both."""

    title: str = ""
    description: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """The words that state a skill: `plain_text(field)[start:end] == text`."""

    field: Field
    start: int
    end: int
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"field": self.field, "start": self.start, "end": self.end, "text": self.text}


@dataclass(frozen=True, slots=True, kw_only=True)
class RankedSkill:
    """A stated skill has `evidence`, an inferred one a `reason`; `explain` adds `signals`."""

    id: str
    label: str
    score: float
    kind: Kind
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    signals: dict[str, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        return _without_none(
            id=self.id,
            label=self.label,
            score=self.score,
            kind=self.kind,
            evidence=[evidence.to_dict() for evidence in self.evidence],
            reason=self.reason,
            signals=self.signals,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class RankedOccupation:
    id: str
    label: str
    isco: str | None
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The answer for one posting. `build` identifies the contents of the index that gave it."""

    status: Literal["ok", "empty", "error"]
    index: str
    build: str
    warnings: tuple[str, ...] = ()
    skills: tuple[RankedSkill, ...] = ()
    occupations: tuple[RankedOccupation, ...] = ()
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `skillsearch query --format json` prints."""
        return _without_none(
            status=self.status,
            error=self.error,
            index=self.index,
            build=self.build,
            warnings=list(self.warnings),
            skills=[skill.to_dict() for skill in self.skills],
            occupations=[asdict(occupation) for occupation in self.occupations],
        )


def _without_none(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
