"""Error against samples, on logarithmic axes."""

import math

import numpy as np

from bayesboard.board.player import keyframes
from bayesboard.board.race import specs
from bayesboard.board.race.race import Race
from inference.sampling.run import SAMPLERS


def decades(samples: int) -> int:
    return max(2, math.ceil(math.log10(samples)))


def chart(race: Race, limit: int, scale: float) -> keyframes.Json:
    lines = dict.fromkeys(SAMPLERS, keyframes.rows(n=[], error=[]))
    for entrant in race.standings():
        if entrant.method in SAMPLERS:
            error = race.error(entrant)
            points = np.reshape([*entrant.errors, (race.samples, error)] if error else entrant.errors, (-1, 2))
            lines[entrant.method] = keyframes.rows(n=points[:, 0], error=points[:, 1])
    spec = specs.convergence(decades(max(limit, race.samples)), scale)
    return keyframes.chart(spec, lines, "Each sampler's error against the number of samples")
