"""One run of `define`: write what the store lacks, and store each definition at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from skillsearch.definitions.cache import remember_model
from skillsearch.definitions.chat import Model
from skillsearch.definitions.cleaning import Verdict
from skillsearch.definitions.configurations import Configuration
from skillsearch.definitions.prompts import Kind
from skillsearch.definitions.writing import write_all
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log, progress
from skillsearch.store import Store

_GIVE_UP_AFTER = 10  # items, if the configuration has never given a definition


@dataclass(slots=True)
class Tally:
    held: int  # items that were defined before the run
    written: int = 0
    undefined: int = 0
    replies: Counter[Verdict] = field(default_factory=Counter)

    @property
    def rejections(self) -> str:
        causes: Sequence[Verdict] = ("empty", "cut off", "chatty")
        return ", ".join(f"{self.replies[cause]:,} {cause}" for cause in causes)

    def __str__(self) -> str:
        return (
            f"{self.written:,} written ({self.replies['cleaned']:,} cleaned), "
            f"{self.held:,} already stored, {self.undefined:,} left undefined; "
            f"replies rejected: {self.rejections}"
        )


@dataclass(frozen=True, slots=True)
class Run:
    store: Store
    index: str
    kind: Kind
    names: Mapping[str, str]  # by subject
    device: str
    concurrency: int

    def define(self, configuration: Configuration) -> Tally:
        stored = self.store.definitions(self.index)
        own = [definition for definition in stored if definition.configuration == configuration.key]
        held = {definition.subject for definition in own if definition.kind == self.kind}
        missing = {subject: name for subject, name in self.names.items() if subject not in held}
        tally = Tally(held=len(self.names) - len(missing))
        try:
            if missing:
                with closing(configuration.spec.open(self.device, self.concurrency)) as model:
                    self._write(model, configuration, missing, tally, proven=bool(own))
        except (SkillsearchError, KeyboardInterrupt):
            if tally.written:
                log.warning("Stopped; the same command resumes. %s: %s", configuration, tally)
            raise
        finally:
            if tally.written or not missing:  # A SPEC that failed must not replace a good one.
                remember_model(configuration.spec)
        return tally

    def _write(
        self,
        model: Model,
        configuration: Configuration,
        names: Mapping[str, str],
        tally: Tally,
        proven: bool,
    ) -> None:
        # A resumed run begins with the items rejected before, so it must not give up on them.
        patience = len(names) + 1 if proven else min(_GIVE_UP_AFTER, len(names))
        with (
            progress(
                f"Defining {self.kind}s ({configuration})", len(self.names), tally.held
            ) as step,
            closing(write_all(model, configuration, self.kind, names)) as results,
        ):
            for definition, verdicts in results:
                tally.replies.update(verdicts)
                if definition.text:
                    self.store.add_definitions(self.index, [definition])
                    tally.written += 1
                else:
                    tally.undefined += 1
                step(1)
                if not tally.written and tally.undefined >= patience:
                    raise SkillsearchError(
                        f"No reply of {configuration.spec.name} was a definition "
                        f"({tally.rejections}). Use an instruction-tuned model; if it reasons "
                        "before it answers, raise max_tokens in the recipe."
                    )
