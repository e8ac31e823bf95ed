"""A tracked dynamic network as the command line prints it: for people, as JSON or as CSV."""

import json
from collections.abc import Sequence

from bayesboard.text import plural
from inference import budget
from inference.listing import (
    Line,
    Listing,
    beliefs_over_time,
    clip,
    findings,
    in_doubt,
    observed_columns,
    over_time,
    path_columns,
)
from inference.numbers import format_exp
from inference.printing import in_columns
from inference.temporal.stationary import stationary
from inference.temporal.tracking import Track

ROWS = 40
_BYTES_A_NUMBER = 250
"""As Python holds it on its way out."""


def as_text(track: Track, shown: Sequence[str], most: int, particles: int) -> str:
    names, observed, is_exact = shown or in_doubt(track), observed_columns(track), track.method == "exact"
    given = {"filtered": "the evidence up to each slice", "smoothed": "all the evidence"}
    tables = [
        beliefs_over_time(f"{clip(name)}, {kind}: given {given[kind]}", series[name], observed)
        for kind, series in track.beliefs.items()
        for name in names
    ]
    if is_exact:
        tables.append(over_time("Most likely path", track.slices, path_columns(track.most_likely, names)))
    parts = [in_columns(table, most) for table in tables]
    if is_exact:
        parts.append(in_columns(limit := _limit(track, names), limit.length))
    method = "Exact" if is_exact else f"Particle filter, with {plural(particles, 'particle')}"
    figures = {
        "Method": method + ", by unrolling" * track.unrolled,
        "Outside time": findings(track.observations.once),
        "P(evidence)": format_exp(track.log_z),
        "P(most likely path, evidence)": is_exact and format_exp(track.log_path),
    }
    return "\n\n".join([*parts, "\n".join(f"{name}: {value}" for name, value in figures.items() if value)])


def _limit(track: Track, names: Sequence[str]) -> Listing:
    marginals, reason = stationary(track)
    if marginals is None:
        return Listing(reason, [], 0, [], 0)
    lines = [
        Line(["" if i else clip(name), clip(state), f"{p:.4f}"])
        for name in names
        for i, (state, p) in enumerate(marginals[name].items())
    ]
    return Listing("Stationary limit of the forecast", ["variable", "state", "probability"], 2, lines, len(lines))


def as_json(track: Track, shown: Sequence[str]) -> str:
    names = shown or list(track.network.variables)
    result: dict[str, object] = {"method": track.method, "slices": track.slices, "log_z": track.log_z}
    with budget.reserve(_size(track, names), "The output"):
        result |= {kind: {name: list(series[name]) for name in names} for kind, series in track.beliefs.items()}
        if track.method == "exact":
            marginals, reason = stationary(track)
            result |= {
                "most_likely": {name: track.most_likely[name] for name in names},
                "log_path": track.log_path,
                "limit": marginals and {name: marginals[name] for name in names},
                "limit_reason": reason,
            }
        return json.dumps(result)


def as_csv(track: Track, shown: Sequence[str]) -> str:
    from bayesboard.export import sheets  # It takes a while to import.

    names = shown or list(track.network.variables)
    with budget.reserve(_size(track, names), "The output"):
        return sheets.track_table(track, names, {}).decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")


def _size(track: Track, names: Sequence[str]) -> int:
    return 2 * _BYTES_A_NUMBER * sum(track.filtered[name].table.size for name in names)
