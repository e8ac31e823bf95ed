"""A long command's progress bar, which is a watcher for `budget.allow`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tqdm import tqdm

from inference import budget


class Progress:
    """Only a terminal gets the bar, and only after `delay` seconds."""

    def __init__(self, name: str = "", delay: float = 0) -> None:
        shape = "{desc}{percentage:3.0f}% |{bar}| {elapsed}"
        self.bar = tqdm(
            desc=name and f"{name}: ",
            total=1,
            bar_format=shape,
            ncols=72,
            miniters=0,
            leave=False,
            disable=None,
            delay=delay,
        )

    def stage(self, name: str) -> None:
        self.bar.reset()
        self.bar.set_description(name)

    def announce(self, text: str) -> None:
        self.bar.write(text, file=sys.stderr)

    def __call__(self, done: float | None) -> None:
        self.bar.update(0 if done is None else min(done, 1) - self.bar.n)

    def close(self) -> None:
        self.bar.close()


@contextmanager
def progress(name: str) -> Iterator[None]:
    with closing(Progress(name, delay=1)) as bar, budget.allow(watcher=bar):
        yield
