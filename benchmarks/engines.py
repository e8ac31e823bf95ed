"""Bayesboard, pyAgrum and pgmpy behind the same few calls. Loading a network is never part of what is timed."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pyagrum as gum
from pgmpy.factors.discrete import State, TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.sampling import BayesianModelSampling

import inference
from inference.exact import junction_tree
from inference.sampling.run import Run
from inference.sampling.settings import Settings

Findings = Mapping[str, str]
Vectors = Mapping[str, np.ndarray]
Query = Callable[[Findings], Vectors]


class Sampled(NamedTuple):
    vectors: Vectors
    samples: int
    withheld: bool = False
    """Whether the engine itself says that the estimates are no answer."""


class Engine(Protocol):
    name: str

    def __init__(self, path: Path, model: inference.BayesNet) -> None: ...

    def build(self) -> Query:
        """A fresh exact engine, as a function from evidence to the marginals."""

    def sample(self, method: str, evidence: Findings, count: int, seed: int) -> Sampled | None:
        """None where the engine lacks the method. A Gibbs sample redraws each unobserved variable once, by itself."""


class Bayesboard:
    name = "Bayesboard"
    settings = Settings(blocks=False)

    def __init__(self, path: Path, model: inference.BayesNet) -> None:
        self.model = model

    def build(self) -> Query:
        junction_tree.forget()
        return lambda evidence: _Lazy(inference.infer(self.model, evidence))

    def sample(self, method: str, evidence: Findings, count: int, seed: int) -> Sampled:
        """As `inference.infer` does, but keeping the frequencies of a run that it would refuse."""
        junction_tree.forget()  # The check against exact inference is part of the work.
        run = Run(self.model, evidence, method, seed, self.settings)
        run.advance(count)
        found = run.estimate()
        vectors = np.split(found.arrays[0], run.target.starts[1:-1])
        return Sampled(dict(zip(self.model.variables, vectors, strict=True)), count, bool(found.problem))


class Blocked(Bayesboard):
    """Gibbs as users get it: variables move together where one at a time does not mix."""

    name = "Bayesboard, default"
    settings = Settings()


class _Lazy(dict):
    """An answer's finished marginals, turned into arrays only when they are checked."""

    def __init__(self, answer: inference.Answer) -> None:
        self.answer = answer

    def __missing__(self, name: str) -> np.ndarray:
        return np.array(list(self.answer.marginals[name].values()))


class PyAgrum:
    name = "pyAgrum"

    def __init__(self, path: Path, model: inference.BayesNet) -> None:
        gum.setNumberOfThreads(1)
        self.network, self.names = gum.loadBN(str(path)), list(model.variables)

    def build(self) -> Query:
        engine = gum.LazyPropagation(self.network)
        engine.setNumberOfThreads(1)
        held: set[str] = set()

        def query(evidence: Findings) -> Vectors:
            # Changing the states of the same variables lets it keep its tree.
            (engine.updateEvidence if held == set(evidence) else engine.setEvidence)(dict(evidence))
            held.clear()
            held.update(evidence)
            engine.makeInference()
            return _Tensors({name: engine.posterior(name) for name in self.names}, engine)

        return query

    def sample(self, method: str, evidence: Findings, count: int, seed: int) -> Sampled:
        gum.initRandom(seed)
        engine = {"likelihood-weighting": gum.WeightedSampling, "gibbs": gum.GibbsSampling}[method](self.network)
        engine.setEvidence(dict(evidence))
        if method == "gibbs":  # By default an iteration redraws half of the variables, chosen at random.
            engine.setNbrDrawnVar(len(self.names) - len(evidence))
            engine.setDrawnAtRandom(False)
        # Only the count stops it.
        engine.setEpsilon(0)
        engine.setMinEpsilonRate(0)
        engine.setMaxTime(1e9)
        engine.setMaxIter(count)
        engine.makeInference()
        return Sampled({name: engine.posterior(name).toarray() for name in self.names}, engine.nbrIterations())


class _Tensors(dict):
    """pyAgrum's own results, turned into arrays only when they are checked. They live in their engine."""

    def __init__(self, tensors: Mapping[str, gum.Tensor], engine: object) -> None:
        self.tensors, self.engine = tensors, engine

    def __missing__(self, name: str) -> np.ndarray:
        return self.tensors[name].toarray()


class Pgmpy:
    name = "pgmpy"

    def __init__(self, path: Path, model: inference.BayesNet) -> None:
        self.model, self.network = model, DiscreteBayesianNetwork()
        self.network.add_nodes_from(model.variables)
        for name, factor in model.factors.items():
            parents = list(model.parents(name))
            self.network.add_edges_from((parent, name) for parent in parents)
            size = factor.table.shape[-1]
            states = {other: list(model.variables[other].states) for other in factor.scope}
            columns = factor.table.reshape(-1, size).T
            self.network.cpds.append(TabularCPD(name, size, columns, parents, list(model.shape(parents)), states))

    def build(self) -> Query:
        engine = VariableElimination(self.network)
        return lambda evidence: {
            name: engine.query([name], dict(evidence), show_progress=False).values
            for name in self.model.variables
            if name not in evidence
        }

    def sample(self, method: str, evidence: Findings, count: int, seed: int) -> Sampled | None:
        if method == "gibbs":
            return None  # Its Gibbs sampler takes no evidence.
        draws = BayesianModelSampling(self.network).likelihood_weighted_sample(
            [State(*finding) for finding in evidence.items()], count, seed=seed, show_progress=False, n_jobs=1
        )
        shares = draws["_weight"] / draws["_weight"].sum()
        vectors = {
            name: shares.groupby(draws[name]).sum().reindex(variable.states, fill_value=0).to_numpy()
            for name, variable in self.model.variables.items()
        }
        return Sampled(vectors, count)


PEERS: dict[str, type[Engine]] = {"pyagrum": PyAgrum, "pgmpy": Pgmpy}
