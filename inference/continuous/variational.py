"""Fitting a Gaussian q to a density p by descending a KL divergence. Both are taken on p's range, on one grid."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.optimize import approx_fprime, minimize

from inference.continuous.density import Target, midpoints
from inference.continuous.runs import Array, Run
from inference.errors import Refusal

MOST_STEPS = 400
STRIDE = 0.05  # The longest step, kept short so that the descent can be watched.
LOG_FLOOR = -750.0  # Below the log of any positive float: stands for ln 0, so that descent can leave such places.


@dataclass(frozen=True)
class Gaussian:
    """Its parameters are those before the range cuts it off. `Objective.compare` describes what is left."""

    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    correlation: float = 0.0

    def log_shape(self, *point: Array) -> Array:
        """The log density, up to a constant."""
        z = [(x - mean) / deviation for x, mean, deviation in zip(point, self.mean, self.deviation, strict=True)]
        if len(z) == 1:
            return -0.5 * z[0] ** 2
        return -0.5 * (z[0] ** 2 + (z[1] - self.correlation * z[0]) ** 2 / (1 - self.correlation**2))

    def contour(self, radius: float) -> tuple[Array, Array]:
        """The ellipse at this many standard deviations from the mean."""
        angle = np.linspace(0, 2 * np.pi, 73)
        x, y = np.cos(angle), np.cos(angle - np.arccos(self.correlation))
        return self.mean[0] + radius * self.deviation[0] * x, self.mean[1] + radius * self.deviation[1] * y


@dataclass(frozen=True, eq=False)
class Fit:
    """q as it lies on p's range, and how it differs from p."""

    mean: Array
    deviation: Array
    spread: Array
    """Each deviation as a share of p's."""
    misplaced: float
    """The total variation distance: the share of q that would have to move to make it p."""


def _has_edge(p: Array) -> bool:
    """Whether p drops to zero somewhere, which a tail that merely underflows does not."""
    return bool((binary_dilation(p == 0) & (p > 1e-30)).any())


class Objective:
    """KL(q ‖ p), or KL(p ‖ q) if `forward`, as a function of q's parameters.

    These are the means in eighths of the range, the logs of the deviations and, unless q is factorised,
    artanh of the correlation.
    """

    def __init__(self, target: Target, forward: bool = False, factorised: bool = True) -> None:
        self.target, self.forward, self.factorised = target, forward, factorised
        self._axes, span = len(target.marginals), target.high - target.low
        cells = 1000 if self._axes == 1 else 120
        self._unit = span / 8
        self._grid = np.meshgrid(*[midpoints(target.low, target.high, cells)] * self._axes, indexing="ij")
        heights = target.pdf(*self._grid)
        # A zero at one point or along one line, as (x − y)² has, holds no probability: the value beside it will do.
        beside = target.pdf(*(axis + span / cells / parts for axis, parts in zip(self._grid, (3, 7), strict=False)))
        heights = np.where(heights > 0, heights, beside)
        if abs(heights.mean() * span**self._axes - 1) > 0.05:
            raise Refusal("The density has features too fine for this range. Choose a shorter range around them.")
        self._p = heights / heights.sum()
        self._log_p = np.log(self._p, out=np.full_like(heights, LOG_FLOOR), where=self._p > 0)
        self.always_infinite = not forward and _has_edge(self._p)  # No Gaussian is zero anywhere.
        self._bounds = np.array(
            [(target.low / self._unit, target.high / self._unit)] * self._axes
            + [(np.log(span / cells), np.log(span))] * self._axes
            + [(-3.5, 3.5)] * (not factorised)
        )

    def parameters(self, q: Gaussian) -> Array:
        tilt = [] if self.factorised else [np.arctanh(q.correlation)]
        return self.allowed(np.concatenate([np.divide(q.mean, self._unit), np.log(q.deviation), tilt]))

    def allowed(self, parameters: Array) -> Array:
        return np.clip(parameters, *self._bounds.T)

    def gaussian(self, parameters: Array) -> Gaussian:
        mean, spread, tilt = np.split(parameters, [self._axes, 2 * self._axes])
        return Gaussian(tuple((mean * self._unit).tolist()), tuple(np.exp(spread).tolist()), float(np.tanh(tilt.sum())))

    def scales(self, parameters: Array) -> Array:
        """For each parameter, a change that alters q about as much: a mean's is q's deviation."""
        scales = np.ones_like(parameters)
        scales[: self._axes] = np.divide(self.gaussian(parameters).deviation, self._unit)
        return scales

    def _log_q(self, q: Gaussian) -> Array:
        shape = q.log_shape(*self._grid)
        shape -= shape.max()
        return shape - np.log(np.exp(shape).sum())

    def marginal(self, q: Gaussian) -> tuple[Array, Array]:
        """Places along x, and q's density at each once it is cut off at the ends of the range."""
        masses = np.exp(self._log_q(q))
        low, high, cells = self.target.low, self.target.high, len(masses)
        return midpoints(low, high, cells), masses.reshape(cells, -1).sum(axis=1) * cells / (high - low)

    def compare(self, q: Gaussian) -> Fit:
        masses = np.exp(self._log_q(q))
        mean = np.array([(masses * axis).sum() for axis in self._grid])
        deviation = np.sqrt([(masses * (axis - at) ** 2).sum() for axis, at in zip(self._grid, mean, strict=True)])
        spread = deviation / [marginal.deviation for marginal in self.target.marginals]
        return Fit(mean, deviation, spread, float(np.abs(masses - self._p).sum() / 2))

    def __call__(self, parameters: Array) -> float:
        log_q = self._log_q(self.gaussian(parameters))
        gap = log_q - self._log_p
        # Not a dot product: at this size BLAS starts threads, which spin on the core that the browser needs.
        return float(((-self._p if self.forward else np.exp(log_q)) * gap).sum())

    def divergence(self, q: Gaussian) -> float:
        """The value to report: infinite, not merely large, if KL(q ‖ p) meets mass of q where p is zero."""
        if self.always_infinite or (not self.forward and np.exp(self._log_q(q)[self._p == 0]).sum() > 1e-9):
            return np.inf
        return max(self(self.parameters(q)), 0)

    def best(self) -> Gaussian:
        """The lowest of the minima found from starts spread over the target."""
        marginals = self.target.marginals
        shares = midpoints(0, 1, 12) if self._axes == 1 else [0.15, 0.5, 0.85]
        means = [self.target.mode, *product(*(marginal.quantile(shares) for marginal in marginals))]
        # A narrow q stays in the mode that it starts in, and a wide one may cover several.
        starts = [Gaussian(mean, tuple(marginal.deviation / 20 for marginal in marginals)) for mean in means]
        starts.append(Gaussian(tuple(m.mean for m in marginals), tuple(m.deviation for m in marginals)))
        found = (minimize(self, self.parameters(start), method="L-BFGS-B", bounds=self._bounds) for start in starts)
        return self.gaussian(min(found, key=lambda result: result.fun).x)


class Descent(Run):
    """One sample is one step of gradient descent, halved until it lowers the divergence. Nothing here is random."""

    def __init__(self, objective: Objective, start: Gaussian) -> None:
        self.objective = objective
        self._parameters, self._rate = objective.parameters(start), 0.25
        self.path = [objective.gaussian(self._parameters)]
        self.divergences = [objective.divergence(self.q)]
        self.converged = False

    @property
    def settled(self) -> bool:
        return self.converged or len(self.path) > MOST_STEPS

    @property
    def q(self) -> Gaussian:
        return self.path[-1]

    def _draw(self, count: int) -> None:
        for _ in range(count):
            if self.settled:
                return
            self.converged = not self._step()

    def _step(self) -> bool:
        value, gradient = self.objective(self._parameters), approx_fprime(self._parameters, self.objective)
        direction = gradient * self.objective.scales(self._parameters) ** 2  # Or a narrow q would zigzag for ever.
        rate = min(1.5 * self._rate, STRIDE / max(float(np.linalg.norm(direction)), 1e-12))
        for _ in range(20):
            moved = self.objective.allowed(self._parameters - rate * direction)
            if value - self.objective(moved) > max(0.3 * gradient @ (self._parameters - moved), 1e-9):
                self._parameters, self._rate = moved, rate
                self.path.append(self.objective.gaussian(moved))
                self.divergences.append(self.objective.divergence(self.q))
                return True
            rate /= 2
        return False
