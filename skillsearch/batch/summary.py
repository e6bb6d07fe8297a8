"""What a run says when it ends."""

import time
from collections import Counter
from collections.abc import Iterable

from skillsearch.batch.annotation import Annotation
from skillsearch.progress import log

_SHOWN = 5  # errors, and kinds of warning


class Summary:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._counts = Counter[str]()
        self._errors: list[str] = []
        self._warnings = Counter[str]()

    def add(self, annotations: Iterable[Annotation]) -> None:
        for annotation in annotations:
            result = annotation.result
            self._counts.update({result["status"]: 1, "rows": 1, "skills": len(result["skills"])})
            self._counts["warned"] += bool(result["warnings"])
            self._warnings.update(result["warnings"])
            if result["status"] == "error" and len(self._errors) < _SHOWN:
                self._errors.append(f"Row {annotation.origin.row}: {result['error']}")

    def report(self, index: str, output: str) -> None:
        counts = self._counts
        for warning, count in self._warnings.most_common(_SHOWN):
            log.warning("%s: %s", _rows(count), warning)
        for error in self._errors:
            log.warning("%s", error)
        if more := counts["error"] - len(self._errors):
            log.warning("Not shown: %s with the status 'error'.", _rows(more))
        log.info(
            "%s",
            f"Wrote {_rows(counts['rows'])} to {output} in "
            f"{time.monotonic() - self._start:,.1f} s: {counts['ok']:,} ok, "
            f"{counts['empty']:,} empty, {counts['error']:,} error; {counts['warned']:,} with "
            f"warnings; {counts['skills']:,} skills from the index {index}.",
        )


def _rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"
