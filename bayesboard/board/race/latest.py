"""Each sampler's latest sample, for the graph to light up."""

import math
from itertools import takewhile

from bayesboard.board.palette import METHOD_COLOURS
from bayesboard.board.player.keyframes import Json
from bayesboard.board.race.race import Entrant, Race
from bayesboard.text import states_of, title_of
from inference.evidence import weights
from inference.numbers import format_exp
from inference.sampling.chains import Chains
from inference.sampling.run import Run


def sample(race: Race) -> Json:
    """The variables in the order of drawing, with those that are held fixed first; and what each sampler drew."""
    runs = [(entrant, entrant.run) for entrant in race.entrants if entrant.run]
    # Rejection draws the observed variables too, so its order is the longest.
    targets = [run.target if isinstance(run.sampler, Chains) else run.sampler.target for _, run in runs]
    longest = max(targets, key=lambda target: len(target.order))
    drawn = dict.fromkeys(longest.named(longest.order))
    order = [*(name for name in race.model.variables if name not in drawn), *drawn]
    return {"order": order, "draws": [_draw(entrant, run, order) for entrant, run in runs]}


def _draw(entrant: Entrant, run: Run, order: list[str]) -> Json:
    variables, evidence = run.target.model.variables, run.target.evidence
    states = dict(zip(variables, run.latest.states[:, 0].tolist(), strict=True))
    log_weight, rejected_at = float(run.latest.log_weights[0]), None
    if isinstance(run.sampler, Chains):
        sweep, chain = divmod(run.samples - 1, run.chains)
        note = f"chain {chain + 1:,} of {run.chains:,}, " * (run.chains > 1) + f"sweep {sweep + 1:,}"
    elif not run.sampler.rejects:
        note = f"weight {format_exp(log_weight, 3)}"
    elif log_weight > -math.inf:
        note = "accepted"
    else:
        misses = (
            name for name in order if name in evidence and not weights(variables[name], evidence[name])[states[name]]
        )
        note = "rejected by its weight"
        if rejected_at := next(misses, None):
            variable = variables[rejected_at]
            state = states_of(variable)[states[rejected_at]]
            note = f"rejected: {title_of(variable)} = {state}"
            states = {name: states[name] for name in (*takewhile(rejected_at.__ne__, order), rejected_at)}
    look = {"colour": METHOD_COLOURS[entrant.method], "title": entrant.title, "forward": not run.chains}
    return {**look, "states": states, "rejectedAt": rejected_at, "note": note}
