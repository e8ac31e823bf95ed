"""Inference in Bayes nets and factor graphs. This package knows nothing of the app."""

from inference.analysis import Sensitivity, sensitivity
from inference.answer import Answer
from inference.decisions.information import value_of_information
from inference.decisions.solution import Policy, Solution, decide
from inference.errors import (
    BadFile,
    BadFormula,
    ImpossibleEvidence,
    InvalidModel,
    NeedsUnrolling,
    NoEstimate,
    Refusal,
    TooLarge,
    Undecided,
    UnknownName,
)
from inference.evidence import Do
from inference.examples import example
from inference.factor import Factor, Utility
from inference.formats import FileNote, load, save
from inference.learning.evaluation import evaluate
from inference.learning.fitting import Fit, fit
from inference.learning.generating import generate
from inference.learning.reading import read_cases
from inference.learning.structure.learning import Learned, learn
from inference.learning.structure.scoring import score_network
from inference.learning.writing import write_cases
from inference.model import BayesNet, DecisionNetwork, DynamicNetwork, FactorGraph, Variable
from inference.query import METHODS, infer
from inference.temporal.tracking import Track, track
from inference.temporal.unrolling import unroll

__all__ = [
    "METHODS",
    "Answer",
    "BadFile",
    "BadFormula",
    "BayesNet",
    "DecisionNetwork",
    "Do",
    "DynamicNetwork",
    "Factor",
    "FactorGraph",
    "FileNote",
    "Fit",
    "ImpossibleEvidence",
    "InvalidModel",
    "Learned",
    "NeedsUnrolling",
    "NoEstimate",
    "Policy",
    "Refusal",
    "Sensitivity",
    "Solution",
    "TooLarge",
    "Track",
    "Undecided",
    "UnknownName",
    "Utility",
    "Variable",
    "decide",
    "evaluate",
    "example",
    "fit",
    "generate",
    "infer",
    "learn",
    "load",
    "read_cases",
    "save",
    "score_network",
    "sensitivity",
    "track",
    "unroll",
    "value_of_information",
    "write_cases",
]
