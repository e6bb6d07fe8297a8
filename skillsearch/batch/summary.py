"""What a run says when it ends."""

import time
from collections import Counter
from collections.abc import Iterable

from skillsearch.batch.annotation import Annotation
from skillsearch.progress import log

_ERRORS_SHOWN = 5


class Summary:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._counts = Counter[str]()
        self._errors: list[str] = []

    def add(self, annotations: Iterable[Annotation]) -> None:
        for annotation in annotations:
            result = annotation.result
            self._counts.update({result["status"]: 1, "rows": 1, "skills": len(result["skills"])})
            self._counts["warned"] += bool(result["warnings"])
            if result["status"] == "error" and len(self._errors) < _ERRORS_SHOWN:
                self._errors.append(f"Row {annotation.origin.row}: {result['error']}")

    def report(self, index: str, output: str) -> None:
        counts = self._counts
        for error in self._errors:
            log.warning("%s", error)
        if more := counts["error"] - len(self._errors):
            log.warning("%s more rows have the status 'error'.", f"{more:,}")
        log.info(
            "%s",
            f"Wrote {counts['rows']:,} {'row' if counts['rows'] == 1 else 'rows'} to {output} in "
            f"{time.monotonic() - self._start:,.1f} s: {counts['ok']:,} ok, "
            f"{counts['empty']:,} empty, {counts['error']:,} error; {counts['warned']:,} with "
            f"warnings; {counts['skills']:,} skills from the index {index}.",
        )
