"""Integrands and densities from the text that a user types."""

from inference.continuous.density import Density, Integrand, JointDensity, Target
from inference.continuous.logarithms import logarithm
from inference.continuous.quadrature import Function
from inference.errors import BadFormula, TooLarge
from inference.language.functions import real_function
from inference.language.parser import Parser

LONGEST = 500  # Characters. A chain evaluates its formula at every step.


def _function(text: str, *arguments: str) -> Function:
    if not text.strip():
        raise BadFormula("Type a formula, such as exp(-x^2 / 2).")
    if len(text) > LONGEST:
        raise TooLarge(f"The formula has {len(text):,} characters; the limit in a lesson is {LONGEST}.")
    return real_function(text, arguments)


def _logarithm(text: str, *arguments: str) -> Function:
    node = Parser(text, {}, arguments=arguments).formula()
    return lambda *point: logarithm(node, dict(zip(arguments, point, strict=True)))


def read_integrand(text: str, low: float, high: float) -> Integrand:
    return Integrand(_function(text, "x"), low, high)


def read_density(text: str, low: float, high: float) -> Density:
    return Density(_function(text, "x"), low, high, _logarithm(text, "x"))


def read_joint_density(text: str, low: float, high: float) -> JointDensity:
    return JointDensity(_function(text, "x", "y"), low, high, _logarithm(text, "x", "y"))


def read_target(text: str, low: float, high: float) -> Target:
    """In two dimensions if the formula mentions y."""
    function = _function(text, "x", "y")
    if "y" in Parser(text, {}, arguments=("x", "y")).formula().names:
        return JointDensity(function, low, high, _logarithm(text, "x", "y"))
    return read_density(text, low, high)
