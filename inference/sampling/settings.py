"""What a user may choose about a sampler."""

from dataclasses import dataclass
from numbers import Integral

from inference.errors import Refusal, TooLarge, unknown

PROPOSALS = ("uniform", "prior", "bp")
ORDERS = ("cyclic", "random")
MOST_BURN_IN = 1_000_000
MOST_THINNING = 10_000
MOST_CHAINS = 4096


def check_whole(value: object, subject: str, least: int, most: int | None = None) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise Refusal(f"{subject} must be a whole number, {least} or more, not {value!r}.")
    if most is not None and int(value) > most:
        raise TooLarge(f"{subject} is past the limit of {most:,}.")


@dataclass(frozen=True)
class Settings:
    """`proposal` is for importance sampling; the rest are for Gibbs and Metropolis. None means automatic."""

    proposal: str = "bp"
    order: str = "cyclic"
    burn_in: int | None = None
    thinning: int = 1
    chains: int | None = None
    blocks: bool = True
    """Whether variables move together where one at a time does not mix. False keeps to one at a time regardless."""

    def __post_init__(self) -> None:
        if self.proposal not in PROPOSALS:
            raise unknown("a proposal", self.proposal, PROPOSALS)
        if self.order not in ORDERS:
            raise unknown("an order of updates", self.order, ORDERS)
        if self.burn_in is not None:
            check_whole(self.burn_in, "The burn-in", 0, MOST_BURN_IN)
        check_whole(self.thinning, "The thinning", 1, MOST_THINNING)
        if self.chains is not None:
            check_whole(self.chains, "The number of chains", 1, MOST_CHAINS)
        if not isinstance(self.blocks, bool):
            raise Refusal(f"Blocks are either on (True) or off (False), not {self.blocks!r}.")


DEFAULTS = Settings()
