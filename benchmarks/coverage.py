"""How often the samplers' 95% intervals hold the exact value, and how often the check withholds a run. Prints Markdown.

python -m benchmarks.coverage FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

import inference
from inference.model import Model
from inference.sampling.run import SAMPLERS, Run

ASIA = {"xray": "yes", "dysp": "yes"}
BURGLARY = {"JohnCalls": "T", "MaryCalls": "T"}
ALARM = {"HRSAT": "HIGH", "HRBP": "HIGH", "MINVOL": "ZERO", "PRESS": "HIGH", "EXPCO2": "ZERO"}


def coverage(model: Model, evidence: dict[str, str], method: str, samples: int, seeds: int) -> str:
    truth = np.array([p for row in inference.infer(model, evidence).marginals.values() for p in row.values()])
    held, withheld = [], 0
    for seed in range(seeds):
        run = Run(model, evidence, method, seed)
        run.advance(samples)
        found = run.estimate()
        held.append(((found.lower <= truth) & (truth <= found.upper))[(truth > 0) & (truth < 1)])
        withheld += bool(found.problem)
    return f"{np.mean(held):.1%} ({withheld})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder that holds alarm.bif")
    alarm = inference.load(parser.parse_args().folder / "alarm.bif")
    print("| Model | Samples | Seeds |", " | ".join(inference.METHODS[method].title for method in SAMPLERS), "|")
    print("|---" + "|--:" * (2 + len(SAMPLERS)) + "|")
    for title, model, evidence, samples, seeds in [
        ("Asia, two findings", inference.example("asia"), ASIA, 10_000, 1000),
        ("Burglary, both call", inference.example("burglary"), BURGLARY, 50_000, 1000),
        ("alarm, five findings", alarm, ALARM, 50_000, 100),
    ]:
        shares = [coverage(model, evidence, method, samples, seeds) for method in SAMPLERS]
        print(f"| {title} | {samples:,} | {seeds:,} |", " | ".join(shares), "|", flush=True)


if __name__ == "__main__":
    main()
