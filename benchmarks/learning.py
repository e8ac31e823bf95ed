"""Learning tables beside pyAgrum: one process, one thread each, reading included. Prints Markdown.

python -m benchmarks.learning FOLDER [--rows counting em scaling] [--networks alarm hepar2 andes]
"""

import argparse
import itertools
import math
import tracemalloc
import warnings
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pyagrum as gum
import pyarrow as pa
from threadpoolctl import threadpool_limits

import inference
from benchmarks.markdown import figure, print_head, print_row
from benchmarks.peers import timed
from inference import BayesNet, Factor, Variable

COUNTED, EXPECTED, MISSING = 100_000, 10_000, 0.2
PEER_ROWS = 200
"""pyAgrum's EM is timed on so many rows, and scaled."""
ITERATIONS = 3
REPEATS = 5
NEEDED_COUNTING = 1.3
NEEDED_EM = {"alarm": 100, "hepar2": 100, "andes": 15}


def write(model: BayesNet, rows: int, missing: float, path: Path) -> Path:
    """With the columns shuffled, and a question mark for a gap."""
    data = inference.generate(model, rows, missing)
    names = np.random.default_rng(1).permutation(list(data.variables)).tolist()
    with path.open("w") as file:
        print(*names, sep=",", file=file)
        for start in range(0, rows, 10_000):
            part = data.take(slice(start, start + 10_000))
            columns = [np.array([*data.variables[name].states, "?"], object)[part.codes[name]] for name in names]
            file.writelines(",".join(row) + "\n" for row in zip(*columns, strict=True))
    return path


def for_peer(model: BayesNet) -> gum.BayesNet:
    network = gum.BayesNet()
    for name, variable in model.variables.items():
        network.add(gum.LabelizedVariable(name, name, list(variable.states)))
    for name, factor in model.factors.items():
        for parent in reversed(factor.scope[:-1]):
            network.addArc(parent, name)
        network.cpt(name).fillWith(factor.table.ravel().tolist())
    return network


def distance(ours: BayesNet, theirs: gum.BayesNet) -> float:
    """The largest difference in any entry."""
    tables = {name: theirs.cpt(name).reorganize(list(reversed(factor.scope))) for name, factor in ours.factors.items()}
    return max(float(np.abs(table.toarray() - ours.factors[name].table).max()) for name, table in tables.items())


def peer_fit(network: gum.BayesNet, path: Path, iterations: int = 0) -> tuple[gum.BayesNet, int]:
    learner = gum.BNLearner(str(path), network, ["?"])
    learner.setNumberOfThreads(1)
    learner.useSmoothingPrior(1)
    if not iterations:
        return learner.learnParameters(network.dag()), 0
    learner.useEMWithDiffCriterion(1e-12, 0.0)
    learner.EMsetMaxIter(iterations)
    return learner.learnParameters(network), learner.EMnbrIterations()


def blurred(model: BayesNet) -> BayesNet:
    """Half way to uniform, so that EM has something to do."""
    tables = {n: Factor(f.scope, (f.table + 1 / f.table.shape[-1]) / 2) for n, f in model.factors.items()}
    return BayesNet([Variable(v.name, v.states) for v in model.variables.values()], tables)


def counting(models: dict[str, BayesNet], folder: Path) -> None:
    print_head(f"Tables from {COUNTED:,} rows", "Network", "Bayesboard, s", "pyAgrum, s", "Ratio", "Needed")
    for name, model in models.items():
        path, network = write(model, COUNTED, 0, folder / "cases.csv"), for_peer(model)
        jobs = partial(inference.fit, model, path), partial(peer_fit, network, path)
        ours, theirs = zip(*([timed(job) for job in jobs] for _ in range(REPEATS)), strict=True)
        if (off := distance(ours[0][1].model, theirs[0][1][0])) > 1e-9:
            raise SystemExit(f"The tables of {name} differ by {off:g}.")
        seconds, peer = (median(spent for spent, _ in side) for side in (ours, theirs))
        print_row(name, figure(seconds), figure(peer), f"{figure(peer / seconds)}×", f"{NEEDED_COUNTING}×")


def em(models: dict[str, BayesNet], folder: Path) -> None:
    title = f"An iteration of EM, on {EXPECTED:,} rows with {MISSING:.0%} missing"
    print_head(title, "Network", "Bayesboard, s", "pyAgrum, scaled, s", "Ratio", "Needed", "Tables differ by")
    for name, model in models.items():
        start, few = blurred(model), write(model, PEER_ROWS, MISSING, folder / "few.csv")
        peer, (theirs, done) = timed(partial(peer_fit, for_peer(start), few, ITERATIONS))
        off = distance(inference.fit(start, few, max_iterations=done).model, theirs)
        path = write(model, EXPECTED, MISSING, folder / "cases.csv")
        seconds, found = timed(partial(inference.fit, start, path, max_iterations=done))
        seconds, peer = seconds / found.iterations, peer / done * EXPECTED / PEER_ROWS
        needed = f"{NEEDED_EM[name]}×" if name in NEEDED_EM else ""
        print_row(name, figure(seconds), figure(peer), f"{figure(peer / seconds)}×", needed, f"{off:.0e}")


def scaling(models: dict[str, BayesNet], folder: Path) -> None:
    print_head("Ten times the rows", "Network", "Work", "Rows", "File, MB", "Seconds", "Peak, MiB")
    works = {"Counting": (COUNTED, 0), "One iteration of EM": (EXPECTED, MISSING)}
    for (name, model), (work, (rows, missing)), factor in itertools.product(models.items(), works.items(), (1, 10)):
        rows = min(rows * factor, math.floor(inference.limits.CASE_CELLS / len(model.variables)))
        path = write(model, rows, missing, folder / "cases.csv")
        if (size := path.stat().st_size) > inference.limits.CASE_FILE_BYTES:
            path = write(model, rows := int(rows * 0.99 * inference.limits.CASE_FILE_BYTES / size), missing, path)
        job = partial(inference.fit, model, path, max_iterations=1)
        seconds = timed(job)[0]
        pa.set_memory_pool(pool := pa.proxy_memory_pool(usual := pa.default_memory_pool()))
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
        tracemalloc.stop()
        pa.set_memory_pool(usual)
        print_row(name, work, f"{rows:,}", figure(path.stat().st_size / 1e6), figure(seconds), figure(peak / 2**20))


ROWS = {"counting": counting, "em": em, "scaling": scaling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the networks as BIF")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--networks", nargs="+", default=list(NEEDED_EM))
    arguments = parser.parse_args()
    gum.setNumberOfThreads(1)
    pa.set_cpu_count(1)
    warnings.simplefilter("ignore", inference.FileNote)
    models = {name: inference.load(arguments.folder / f"{name}.bif") for name in arguments.networks}
    with TemporaryDirectory() as folder:
        for row in arguments.rows:
            ROWS[row](models, Path(folder))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
