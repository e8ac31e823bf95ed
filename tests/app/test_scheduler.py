from threading import Event, Thread

import pytest

from bayesboard.runtime import scheduler
from bayesboard.runtime.scheduler import Scheduler

PATIENCE = 30


def draw(take, may_finish):
    """Starts a user's thread. The event tells that its turn has begun."""
    begun = Event()

    def user():
        with take():
            begun.set()
            may_finish.wait(2 * PATIENCE)

    Thread(target=user, daemon=True).start()
    return begun


def test_the_second_user_draws_when_the_first_has_finished(monkeypatch):
    monkeypatch.setattr(scheduler, "_LONGEST_SECONDS", 2 * PATIENCE)
    take, finish = Scheduler().take, Event()
    finish.set()
    with take():
        with take():  # A fragment inside a page.
            second = draw(take, finish)
        assert not second.wait(0.5)
    assert second.wait(PATIENCE)


def test_a_run_that_is_interrupted_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(scheduler, "_LONGEST_SECONDS", 2 * PATIENCE)
    take, finish = Scheduler().take, Event()
    finish.set()
    with pytest.raises(InterruptedError), take():
        raise InterruptedError
    assert draw(take, finish).wait(PATIENCE)


def test_a_long_turn_holds_nobody_up():
    take, finish = Scheduler().take, Event()
    assert draw(take, finish).wait(PATIENCE)
    assert draw(take, finish).wait(PATIENCE)
    finish.set()
