"""Hill climbing beside pyAgrum's: one process, one thread each, reading included, one scorer. Prints Markdown.

python -m benchmarks.structure FOLDER [--rows speed others scaling] [--networks alarm hepar2 andes]
"""

import argparse
import tracemalloc
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import pyagrum as gum
import pyarrow as pa
from threadpoolctl import threadpool_limits

import inference
from benchmarks.learning import write
from benchmarks.markdown import figure, print_head, print_row
from benchmarks.peers import timed
from inference import limits
from inference.learning.reading import read_cases
from inference.learning.structure.arcs import Arc
from inference.learning.structure.scores import Criterion
from inference.learning.structure.scoring import arcs_of, prepared, score_arcs

NETWORKS = ["alarm", "hepar2", "andes"]
OTHERS = ["sachs", "child", "insurance", "water", "hailfinder", "win95pts"]
CASES = 100_000
SIZES = (200, 5_000, CASES)
REPEATS = 3
"""Of ours. The median counts."""
PEER_SECONDS = 200
NEEDED = 5
HEADERS = "Bayesboard, s", "pyAgrum, s", "Ratio", "Our BIC", "Over pyAgrum's", "Over the true network's"


def peer_search(path: Path) -> tuple[list[Arc], bool]:
    """Its arcs, and whether it was stopped."""
    learner = gum.BNLearner(str(path))
    learner.setNumberOfThreads(1)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    learner.setMaxTime(PEER_SECONDS)
    arcs = [(learner.nameFromId(parent), learner.nameFromId(child)) for parent, child in learner.learnDAG().arcs()]
    return arcs, learner.currentTime() >= PEER_SECONDS


def race(title: str, model: inference.BayesNet, path: Path) -> tuple[float, bool]:
    """Prints a row. Returns how many times as fast we are, and whether our BIC is at least as good."""
    runs = [timed(partial(inference.learn, path)) for _ in range(REPEATS)]
    seconds = median(spent for spent, _ in runs)
    peer, (arcs, stopped) = timed(partial(peer_search, path))
    peer = min(peer, PEER_SECONDS) if stopped else peer  # It looks at the clock only now and then.
    data = prepared(read_cases(path))
    ours, theirs, true = (
        score_arcs(data, own, Criterion())[0].total for own in (runs[0][1].arcs, arcs, arcs_of(model))
    )
    times = figure(seconds), figure(peer) + ", stopped" * stopped, f"{figure(peer / seconds)}×"
    print_row(title, *times, f"{ours:,.1f}", *(f"{round(ours - other, 1) + 0:+,.1f}" for other in (theirs, true)))
    return peer / seconds, ours >= theirs - 1e-6


def speed(models: dict[str, inference.BayesNet], path: Path) -> None:
    print_head(f"Hill climbing on {CASES:,} rows", "Network", *HEADERS)
    ratios, good = zip(
        *(race(name, model, write(model, CASES, 0, path)) for name, model in models.items()), strict=True
    )
    mean = geometric_mean(ratios)
    verdict = f"{NEEDED}× needed" + " (short)" * (mean < NEEDED or not all(good))
    print_row(f"Geometric mean, {verdict}", "", "", f"**{figure(mean)}×**", "", "", "")


def others(models: dict[str, inference.BayesNet], path: Path) -> None:
    print_head("Other networks, and fewer rows", "Network and rows", *HEADERS)
    for name, model in models.items():
        for rows in SIZES:
            race(f"{name}, {rows:,}", model, write(model, rows, 0, path))


def scaling(models: dict[str, inference.BayesNet], path: Path) -> None:
    print_head("Hill climbing at ten times the rows", "Network", "Rows", "File, MB", "Seconds", "Peak, MiB")
    for name, model in models.items():
        width = write(model, CASES, 0, path).stat().st_size / CASES
        most = min(limits.CASE_CELLS // len(model.variables), int(0.99 * limits.CASE_FILE_BYTES / width))
        for rows in (CASES, min(10 * CASES, most)):
            job = partial(inference.learn, write(model, rows, 0, path))
            seconds = timed(job)[0]
            usual = pa.default_memory_pool()
            pa.set_memory_pool(pool := pa.proxy_memory_pool(usual))
            tracemalloc.start()
            job()
            peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
            tracemalloc.stop()
            pa.set_memory_pool(usual)
            shown = f"{rows:,}" + ", the most that a file may have" * (rows == most)
            print_row(name, shown, figure(path.stat().st_size / 1e6), figure(seconds), figure(peak / 2**20))


ROWS = {"speed": speed, "others": others, "scaling": scaling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of BIF files")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--networks", nargs="+", help="file names without .bif")
    options = parser.parse_args()
    gum.setNumberOfThreads(1)
    pa.set_cpu_count(1)
    warnings.simplefilter("ignore", inference.FileNote)
    with TemporaryDirectory() as folder, threadpool_limits(1):
        for row in options.rows:
            names = options.networks or (OTHERS if row == "others" else NETWORKS)
            models = {name: inference.load(options.folder / f"{name}.bif") for name in names}
            ROWS[row](models, Path(folder) / "cases.csv")


if __name__ == "__main__":
    main()
