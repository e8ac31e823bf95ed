"""What goes into a published page, without a browser."""

import base64
import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from bayesboard.board import modules
from bayesboard.export import page
from bayesboard.export.page import contents, engine
from bayesboard.export.page.runtime import PYODIDE_FILES, Runtime
from inference import Factor, FactorGraph, Refusal, TooLarge, Variable
from inference.document import Document, Scene
from inference.examples import EXAMPLES, example_document

# Every scene is played with, in a Python that has only what the page's has.
READING = """
import json, sys
lacking = "altair pyvis networkx pygraphviz defusedxml charset_normalizer scipy platformdirs pandas"
sys.modules.update(dict.fromkeys(lacking.split()))
from bayesboard.board.standalone import reader
assert reader.__file__.startswith(sys.argv[1])
parts = json.load(sys.stdin)
page = reader.Reader(parts["document"], parts["ahead"])

def send(kind, client="board", **fields):
    message = json.dumps(dict(type=kind, fields=fields, client=client, number=1))
    return list(map(json.loads, page.receive(message)))

openings = []
for index, scene in enumerate(page.document.scenes):
    send("open", "page", index=index)
    openings.append(send("hello")[:-1])
    name, variable = next(iter(scene.document.model.variables.items()))
    send("hide-unary")
    send("observe", node="v:" + name, state=variable.states[-1], mode="observe")
    send("type", name=next(iter(scene.document.model.factors)), cell=0, text="0.125")
    send("mend", name=next(iter(scene.document.model.factors)), tool="normalise")
    send("set", name="limit", value=10 ** (index % 9))
    send("keyframes", run=page.host.race.source["run"], request={"at": 150})
    if scene.document.model.temporal_parents:
        for last in scene.document.model.variables.values():
            send("follow-variable", variable=last.name)
        send("simulate")
        send("paste-sequence", text=f"{last.name}: ?, {last.states[0]}")
        assert page.host.session.document.timeline.observed == {last.name: (None, last.states[0])}
        send("set-slices", slices=200)
    send("save", "page")
print(json.dumps(openings))
"""


def parts_of(text):
    found = re.findall(r'bayesboard\.supply\("([^"]+)","([^"]+)"\)', text)
    return {name: gzip.decompress(base64.b64decode(packed)).decode() for name, packed in found}


def test_the_pages_own_python_opens_each_scene_as_it_was_first_drawn(tmp_path):
    scenes = [Scene(name, example_document(name)) for name in EXAMPLES]
    scenes.append(Scene("Unplaced", replace(example_document("asia"), positions={})))
    parts = parts_of("".join(contents.scripts(replace(example_document("asia"), scenes=tuple(scenes)), {})))
    zipfile.ZipFile(empty := io.BytesIO(), "w").close()
    packed = engine.parts(Runtime(dict.fromkeys(PYODIDE_FILES, empty.getvalue()), {}))["packages.zip"]
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    command = [sys.executable, "-c", READING, str(tmp_path)]
    openings = json.loads(subprocess.check_output(command, input=json.dumps(parts), text=True, cwd=tmp_path))
    for index, opening in enumerate(openings):
        ahead = json.loads(parts[f"scene-{index}"])["board"]
        assert opening[0]["parts"]["graph"].pop("acknowledged") != ahead[0]["parts"]["graph"].pop("acknowledged")
        assert opening == ahead
    assert len(openings) == len(scenes)


def pairwise_model(size, pairs):
    variables = [Variable(f"x{i}", ["a", "b"]) for i in range(size)]
    return FactorGraph(variables, {f"f{a}-{b}": Factor([f"x{a}", f"x{b}"], np.eye(2) + 1) for a, b in pairs})


def test_a_model_that_a_reader_could_not_retract_evidence_from_is_refused():
    model = pairwise_model(36, combinations(range(36), 2))
    easy = Document(model, {f"x{i}": "a" for i in range(31)})
    with pytest.raises(TooLarge, match="“Dense” is too large for a browser’s memory"):
        page.check(replace(example_document("asia"), scenes=(Scene("Dense", easy),)))


def test_a_model_that_cannot_be_drawn_whole_is_refused():
    with pytest.raises(TooLarge, match="6,000 nodes and edges"):
        page.check(Document(pairwise_model(2100, ((i, i + 1) for i in range(2099)))))


def test_impossible_evidence_can_be_published():
    impossible = replace(example_document("hard-constraint"), evidence={"X": "0"})
    page.check(impossible)
    opening = json.loads(parts_of(contents.scripts(impossible, {})[0])["scene-0"])["board"]
    assert "the evidence is impossible" in opening[0]["parts"]["graph"]["status"]


def test_each_module_of_a_bundle_comes_after_those_that_it_imports():
    text = modules.bundle("export/page/page.js", defaultdict(bytes))
    listed, seen = json.JSONDecoder().raw_decode(text, text.index("[["))[0], set()
    for path, source in listed:
        assert set(re.findall(r'"bayesboard-module:([^"]+)"', source)) <= seen
        assert "/vendor/" in path or not re.search(r'(from |import\()"\.', source)
        seen.add(path)
    assert path == "export/page/page.js" and "board/graph/graph.js" in seen


def test_typed_constraints_offer_no_board_of_another_model():
    typed = replace(example_document("asia"), view={"page": "count", "setups": {"count": {"source": "typed"}}})
    assert json.loads(parts_of(contents.scripts(typed, {})[0])["scene-0"])["board"] is None


def test_an_empty_model_is_refused():
    with pytest.raises(Refusal, match="nothing to publish"):
        page.check(Document(FactorGraph()))
