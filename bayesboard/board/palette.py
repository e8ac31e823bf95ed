"""One colour for each method, after Okabe and Ito's colour-blind-safe set. Each reads on light and on dark."""

from inference.evidence import Do, Likelihood, OneOf

EXACT = "#98a1ae"
ACCENT = "#6466e0"
INK = "currentColor"  # This follows the page's theme with no rerun.

ORANGE = "#e69f00"
BLUE = "#1c7cc4"
GREEN = "#009e73"
SKY = "#56b4e9"
VERMILION = "#d55e00"
PINK = "#cc79a7"
OLIVE = "#b5b31a"
PURPLE = "#8d4fc9"

METHOD_COLOURS = {
    "exact": EXACT,
    "ve": PURPLE,
    "rejection": ORANGE,
    "likelihood-weighting": BLUE,
    "importance": SKY,
    "gibbs": GREEN,
    "metropolis": VERMILION,
    "bp": PINK,
    "mean-field": OLIVE,
}
FINDINGS = {str: (ACCENT, ""), OneOf: (BLUE, "or"), Likelihood: (GREEN, "soft"), Do: (VERMILION, "do")}
"""The colour and tag of a card's header, by the kind of evidence on it."""
