"""Why evidence is impossible: a smallest set of findings that cannot hold together."""

from collections.abc import Mapping
from typing import NamedTuple

from inference.errors import ImpossibleEvidence
from inference.evidence import Evidence, check_evidence
from inference.exact.queries import log_z
from inference.model import Model


class Conflict(NamedTuple):
    findings: Evidence
    """Without any one of them, the rest can hold. There are none if the model itself has Z = 0."""
    smallest: bool
    """False if the search for a conflict of fewer findings was too long to finish."""


def conflict(model: Model, evidence: Mapping[str, object] | None = None) -> Conflict | None:
    """None if the evidence is possible."""

    def possible(findings: Evidence) -> bool:
        try:
            log_z(model, findings)
        except ImpossibleEvidence:
            return False
        return True

    kept = check_evidence(model, evidence)
    if possible(kept):
        return None
    for name in list(kept):
        if not possible(rest := {other: finding for other, finding in kept.items() if other != name}):
            kept = rest
    return Conflict(kept, len(kept) < 2)
