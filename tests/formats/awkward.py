"""Random documents whose names are hard to write."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from inference import Factor, Variable
from inference.document import Document, Node
from tests.reference import random_model

NAMES = [
    *(
        "<b>x</b>",
        "$a_1$",
        "*x*",
        "a.b",
        "![i](u)",
        "50%",
        "雨",
        "雪",
        "Größe",
        "é",
        "e",
        "a b",
        "a_b",
        "a  b",
        " a",
        "A",
    ),
    *(
        "a",
        '"',
        "'",
        "\\",
        "a\\n",
        "a,b",
        "a;b",
        "a|b",
        "{",
        "}",
        "(",
        ")",
        "//",
        "/*",
        "%",
        "%41",
        "#",
        "&amp;",
        "]]>",
    ),
    *("=1+1", "0", "1", "01", "-1", "1.5", "1e3", "<5", ">=7.5", "table", "node", "variable", "data", "net", "default"),
    *("x" * 40, "x" * 41, "x", "state0", "true", "TRUE", "a\nb", "a\tb", "🙂", "weight", "_", "property", "\x07"),
]
names = st.sampled_from(NAMES) | st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=5).filter(
    str.strip
)
labels = names.filter(lambda text: text != "state0")  # As a label it is a placeholder, which gives way to the name.


@st.composite
def documents(draw, kind=None, fewest_states=1):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    model = random_model(rng, kind)
    while min(map(len, model.variables.values())) < fewest_states:
        model = random_model(rng, kind)

    def distinct(number):
        return draw(st.lists(names, min_size=number, max_size=number, unique=True))

    new = dict(zip(model.variables, distinct(len(model.variables)), strict=True))
    variables = [Variable(new[name], distinct(len(variable))) for name, variable in model.variables.items()]
    variables = [
        replace(v, label=draw(labels), description=draw(names)) if rng.random() < 0.3 else v for v in variables
    ]
    factors = {new.get(key, key): Factor([new[n] for n in f.scope], f.table) for key, f in model.factors.items()}
    positions = {
        Node("variable", v.name): (200.0 * i - 300, float(rng.integers(-500, 500))) for i, v in enumerate(variables)
    }
    return Document(type(model)(variables, factors), {}, positions, draw(names), draw(names))
