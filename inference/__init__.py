"""Inference in Bayes nets and factor graphs. This package knows nothing of the app."""

from inference.analysis import Sensitivity, sensitivity
from inference.answer import Answer
from inference.errors import (
    BadFile,
    BadFormula,
    ImpossibleEvidence,
    InvalidModel,
    NoEstimate,
    Refusal,
    TooLarge,
    UnknownName,
)
from inference.evidence import Do
from inference.examples import example
from inference.factor import Factor
from inference.formats import FileNote, load, save
from inference.model import BayesNet, FactorGraph, Variable
from inference.query import METHODS, infer

__all__ = [
    "METHODS",
    "Answer",
    "BadFile",
    "BadFormula",
    "BayesNet",
    "Do",
    "Factor",
    "FactorGraph",
    "FileNote",
    "ImpossibleEvidence",
    "InvalidModel",
    "NoEstimate",
    "Refusal",
    "Sensitivity",
    "TooLarge",
    "UnknownName",
    "Variable",
    "example",
    "infer",
    "load",
    "save",
    "sensitivity",
]
