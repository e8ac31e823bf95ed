import numpy as np
import pytest

from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.runtime import capacity, launch
from inference import edits
from inference.document import Document
from inference.errors import TooLarge
from inference.factor import Factor
from inference.model import FactorGraph, Variable


def document(mebibytes):
    variables = [Variable(f"X{i}", ("a", "b")) for i in range(17 + int(np.log2(mebibytes)))]
    factor = Factor([variable.name for variable in variables], np.ones([2] * len(variables)))
    return Document(FactorGraph(variables, {"f": factor}))


def opened(document):
    session = Session(admit=capacity.admit)
    session.open(Work(document))
    return session


def test_users_share_a_limit_on_large_tables(monkeypatch):
    monkeypatch.setenv(launch.MEMORY, "2")
    shared = document(8)
    users, late = [opened(shared), opened(shared)], Session(admit=capacity.admit)
    before = late.work
    with pytest.raises(TooLarge, match="2 MiB more of tables: its users may hold 8 MiB"):
        late.open(Work(document(2)))
    assert late.work is before

    late.edit(edits.add_variable, "Small")
    users[0].edit(edits.observe, "X0", "a")
    assert (late.notice, users[0].notice) == (None, None)
    users[0].edit(edits.add_state, "X0", "c")
    assert "no room" in users[0].notice.text
    assert users[0].document.model is shared.model

    del users, shared
    late.open(Work(document(2)))
    assert len(late.document.model.variables) == 18
