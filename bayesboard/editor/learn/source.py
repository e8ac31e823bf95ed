"""The cases that the Learn page works on."""

from bayesboard.editor.session import Session
from inference.learning.dataset import Dataset
from inference.learning.generating import generate


def has_cases(session: Session) -> bool:
    return True


def dataset(session: Session) -> Dataset:
    """The same one until the cases or their matching change. Raises a refusal if a value has yet to be matched."""
    model = session.document.model
    return session.memo("dataset", model, lambda: generate(model, 200))


def title(session: Session) -> str:
    """What to call a network that is learned from them."""
    return session.document.title


def hold(session: Session) -> None:
    """Before the model changes, so that cases which were generated from it stay as they are."""
