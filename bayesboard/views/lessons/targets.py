"""Densities that several topics use, as the settings that describe them."""

GAUSSIAN = {"formula": "exp(-x^2 / 2)", "low": -5.0, "high": 5.0}
TWO_HUMPS = {"formula": "normal(x, -1, 0.5) + normal(x, 1.5, 0.9)", "low": -4.0, "high": 5.0}
TWO_MODES = {"formula": "3 normal(x, -2.5, 0.5) + 2 normal(x, 2.5, 0.5)", "low": -8.0, "high": 8.0}
SKEWED = {"formula": "exp(-x - exp(-x))", "low": -4.0, "high": 8.0}

BANANA = {"formula": "exp(-x^2 / 2 - 2 (y + 1.5 - x^2 / 2)^2)", "low": -4.0, "high": 4.0}
RIDGE = {"formula": "exp(-(x + y)^2 / 8 - 50 (x - y)^2)", "low": -4.0, "high": 4.0}
TWO_ISLANDS = {
    "formula": "exp(-2 (x + 2)^2 - 2 (y + 1.5)^2) + exp(-2 (x - 2)^2 - 2 (y - 1.5)^2)",
    "low": -4.0,
    "high": 4.0,
}
