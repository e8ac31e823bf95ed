import networkx as nx
import pytest

import inference
from bayesboard.cli import main
from bayesboard.cli.progress import Progress
from tests.exact.models import pairwise


@pytest.fixture
def command(tmp_path, capsys):
    inference.save(pairwise(nx.complete_graph(40), [[1, 1], [1, 0]]), file := tmp_path / "at-most-one.json")
    return lambda *words: (main(["count", str(file), *words]), *capsys.readouterr())


def test_the_limit_is_named_with_the_way_to_raise_it(command):
    refusal = "Counting stopped at the limit of 1,000 checks of a variable's states. Raise it with --work.\n"
    assert command("--work", "1000") == (1, "", refusal)
    assert command("--work", "1e6") == (0, "41\n", "")


def test_an_interrupt_prints_nothing(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "__call__", interrupt)
    assert command() == (130, "", "")
