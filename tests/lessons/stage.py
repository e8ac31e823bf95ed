"""A topic without its page, so that many settings can be tried quickly. Plots are recorded instead of drawn."""

import re
import sys
from contextlib import ExitStack
from unittest.mock import MagicMock, patch

from bayesboard.editor.session import Session
from bayesboard.editor.view import Setup
from bayesboard.views.lessons import controls


class _Settings(controls.Controls):
    def _widget(self, widget, name, label, value=None, **options):
        return self.values[name] if value is None else value


def on(formula, low, high):
    return {"formula": formula, "low": float(low), "high": float(high)}


class Shown:
    """What a topic shows with these settings, after its head start unless `samples` says otherwise."""

    def __init__(self, topic, samples=None, seed=1, **settings):
        self.curves, session = {}, Session()
        stand_ins = {"st": MagicMock(), "current": lambda: session}
        with ExitStack() as stack:
            for module in (controls, sys.modules[topic.scene.__module__]):
                for name in stand_ins.keys() & vars(module).keys():
                    stack.enter_context(patch.object(module, name, stand_ins[name]))
            scene = topic.scene(_Settings(Setup(session, "lesson", {**topic.settings, **settings})))
            self.run = scene.start(seed)
            self.run.advance(topic.head_start if samples is None else samples)
            *plots, self.figures = scene.draw(self.run)
        self.works, self.sentence = self.figures.verdict
        for plot in plots:
            for layer in plot.layers:
                self.curves[plot.title, re.sub("<i.*</i>|<.*?>", "", layer.legend)] = layer.columns

    def cells(self, label):
        return next(list(row.cells) for row in self.figures.rows if row.label == label)

    def numbers(self, label):
        return [float(re.sub("[,%]", "", cell).replace("−", "-")) for cell in self.cells(label) if cell]

    @property
    def percentages(self):
        return [float(number) for number in re.findall(r"([\d.]+)%", self.sentence)]
