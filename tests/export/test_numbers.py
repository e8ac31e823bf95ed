import csv
import io
import math
import shutil
import subprocess

import numpy as np
import pytest

from bayesboard.export import EXPORTS, Source, sheets, tables
from inference import BayesNet, Factor, FactorGraph, TooLarge, Variable, infer
from inference.document import Document
from inference.examples import example_document
from inference.sampling.run import Run
from tests.decisions.chains import days

BY_SUFFIX = {export.suffix: export for export in EXPORTS}
NET = Document(
    BayesNet(
        [Variable("=A", ("*x*", "@y")), Variable("$b_1$", ("50%", 'é, "no"'))],
        {"=A": Factor(["=A"], [0.25, 0.75]), "$b_1$": Factor(["=A", "$b_1$"], [[0.9, 0.1], [0.2, 0.8]])},
    ),
    {"$b_1$": "50%"},
)


def rows(suffix, **fields):
    data = BY_SUFFIX[suffix].write(Source(NET, **fields))
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def run_of(method, samples=3000):
    run = Run(NET.model, NET.evidence, method, seed=1)
    run.advance(samples)
    return run


def test_results_name_a_blocked_sampler_and_its_blocks():
    asia = example_document("asia")
    data = sheets.results(asia, [infer(asia.model, asia.evidence, "gibbs", 5000, seed=1)])
    figures = {row["state"]: row["Blocked Gibbs"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}
    assert figures["moved together"] == "tub, lung, either"
    assert figures["check"].startswith("Held against exact inference")


def test_results_stand_side_by_side():
    answers = [infer(NET.model, NET.evidence, method, 5000, seed=1) for method in ("exact", "gibbs")]
    table = rows("-results.csv", answers=answers)
    assert [(row["variable"], row["state"], row["evidence"]) for row in table[:4]] == [
        ("'=A", "*x*", ""),
        ("'=A", "'@y", ""),
        ("$b_1$", "50%", "$b_1$ = 50%"),
        ("$b_1$", 'é, "no"', "$b_1$ = 50%"),
    ]
    assert [float(row["Junction tree"]) for row in table[:4]] == pytest.approx([0.6, 0.4, 1, 0])
    low, estimate, high = (float(table[0]["Gibbs" + part]) for part in (", 95% from", "", ", 95% to"))
    assert low < estimate < high and estimate == answers[1].marginals["=A"]["*x*"]
    figures = {row["state"]: row for row in table[4:]}
    assert float(figures["ln P(evidence)"]["Junction tree"]) == pytest.approx(math.log(0.375))
    assert (figures["samples"]["Junction tree"], figures["samples"]["Gibbs"]) == ("", "5000")


@pytest.mark.parametrize("method", ["rejection", "likelihood-weighting", "importance", "gibbs", "metropolis"])
def test_the_samples_give_the_estimate_again(method):
    run = run_of(method)
    table = rows("-samples.csv", run=run)
    assert [int(row["sample"]) for row in table] == list(range(1, 3001))
    assert {row["'=A"] for row in table} == {"*x*", "'@y"}
    weights = [float(row.get("weight", 1)) for row in table]
    share = np.average([row["'=A"] == "*x*" for row in table], weights=weights)
    assert share == pytest.approx(run.estimate().probabilities[0]) and share == pytest.approx(0.6, abs=0.06)
    assert {row.get("chain") for row in table} == ({str(i + 1) for i in range(run.chains)} or {None})


def test_results_value_the_options_of_the_first_fifty_decisions_and_say_so():
    model, export = days(51), BY_SUFFIX["-results.csv"]
    source = Source(Document(model), answers=[infer(model)])
    table = csv.DictReader(io.StringIO(export.write(source).decode("utf-8-sig")))
    values = {(row["variable"], row["state"]): row["expected utility"] for row in table}
    assert float(values["D49", "b"]) == pytest.approx(50 * 77 + 70) and values["D50", "b"] == ""
    assert "first 50 decisions" in export.remark(source) and not export.remark(Source(NET))


def test_a_long_run_is_cut_with_a_remark(monkeypatch):
    run, remark = run_of("rejection"), BY_SUFFIX["-samples.csv"].remark
    assert remark(Source(NET, run=run)) == ""
    monkeypatch.setattr(sheets, "MOST_ROWS", 1000)
    assert len(rows("-samples.csv", run=run)) == 1000
    assert "first 1,000 of the 3,000" in remark(Source(NET, run=run))


def test_a_cpt_in_latex():
    text = BY_SUFFIX["-tables.tex"].write(Source(NET, tables=["$b_1$"])).decode()
    assert text.count(r"\begin{tabular}") == 1
    assert r"$P$(\$b\_1\$ $\mid$ =A)" in text
    assert r"{=A} & P(50\%) & P(é, \textquotedbl{}no\textquotedbl{}) \\" in text
    assert "{*x*} & $0.9$ & $0.1$ \\\\\n{@y} & $0.2$ & $0.8$ \\\\" in text


def test_factors_and_many_states_in_latex():
    variable = Variable("N", tuple("abcdefgh"))
    graph = FactorGraph([variable], {"f": Factor(["N"], [2e-9, *range(7)]), "c": Factor([], 3)})
    text = tables.write(Document(graph)).decode()
    assert r"{a} & $2{\times}10^{-9}$ \\" in text and r"{$3$} \\" in text
    text = tables.write(Document(BayesNet([variable], {"N": Factor(["N"], [0] * 6 + [0.25, 0.75])}))).decode()
    assert r"{P(g)} & P(h) \\" in text and r"{$0.25$} & $0.75$ \\" in text


def test_a_long_table_continues_in_parts_that_fit_a_page():
    graph = FactorGraph([Variable("N", tuple(map(str, range(100))))], {"f": Factor(["N"], range(100))})
    text = tables.write(Document(graph)).decode()
    assert text.count(r"{N} & weight") == 3 and all(f"{{{i}}} & ${i}$" in text for i in range(100))


def test_tables_too_large_to_typeset_are_refused():
    variables = [Variable(name, tuple(map(str, range(1001)))) for name in "AB"]
    with pytest.raises(TooLarge, match="1,000,000"):
        tables.write(Document(FactorGraph(variables, {"f": Factor("AB", np.ones((1001, 1001)))})))


@pytest.mark.skipif(not shutil.which("pdflatex") or not shutil.which("pdftotext"), reason="TeX is not installed")
@pytest.mark.parametrize("suffix", ["-graph.tex", "-tables.tex"])
def test_latex_compiles_to_the_names_as_typed(tmp_path, suffix):
    (tmp_path / "x.tex").write_bytes(BY_SUFFIX[suffix].write(Source(NET, infer(NET.model).marginals)))
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "x.tex"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.run(["pdftotext", "x.pdf", "-"], cwd=tmp_path, capture_output=True).stdout.decode()
    assert all(name in text for name in ("=A", "*x*", "$b_1$", "50%", 'é, "no"'))
