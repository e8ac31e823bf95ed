"""What matters to a target: which finding would tell most, which number it rests on, and which evidence drove it."""

from inference.analysis.conflicts import Conflict, conflict
from inference.analysis.curves import Curve
from inference.analysis.findings import Range
from inference.analysis.parameters import Change, Entry
from inference.analysis.result import Sensitivity, sensitivity

__all__ = ["Change", "Conflict", "Curve", "Entry", "Range", "Sensitivity", "conflict", "sensitivity"]
