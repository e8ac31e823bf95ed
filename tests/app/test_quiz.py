import math
import random
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import pytest

from bayesboard import quiz
from bayesboard.quiz import is_right


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (0.356275, ["0.356275", "0.356", "0,36", "35.6%"], ["0.35", "0.4", "0.357"]),
        (math.nextafter(11532, 0), ["11532"], ["11530", "11540", "12000"]),
        (math.nextafter(1, 0), ["1", "100%"], ["0.99"]),
        (0.945, ["0.95", "0.94", "0.945", "94%", "95 %", "9.5e-1", "0.9450"], ["0.9", "0.950", "0.944", "0.96", "1"]),
        (0.998422, ["0.998", "0.9984", "1.00", "99.8%"], ["0.999", "0.9985", "0.99", "1.000", "999/1000", "99.9%"]),
        (math.exp(math.log(11532)), ["11,532", "11 532", "11,532.0", "1.15e4"], ["11.532", "11,533", "1,1532"]),
        (1234567.25, ["1,234,567", "1,234,567.3", "1234567,2"], ["1,234,568"]),
        (250.125, ["250,125", "250"], ["250125"]),
        (1 / 21, ["1/21", "0.01 / 0.21", "0.048", "4.76e−2"], ["1/20", "0.05", "0", "0e999999999999999999999"]),
        (12, ["12", "012", "12.0", "24/2"], ["1,2", "12.4", "12,000"]),
        (0.0, ["0"], ["0.001"]),
        (927372692193078999176, ["927,372,692,193,078,999,176"], ["927372692193078999177"]),
    ],
)
def test_whole_numbers_must_be_exact_and_others_may_be_rounded(answer, right, wrong):
    assert [text for text in right + wrong if is_right(text, answer)] == right


def test_a_guess_is_right_exactly_when_decimal_arithmetic_rounds_to_it():
    rng = random.Random(1)
    for _ in range(2000):
        answer = Decimal(rng.randrange(1000, 10000)).scaleb(rng.randrange(-12, 3))
        unit = Decimal(1).scaleb(answer.adjusted() - rng.randrange(1, 5))
        roundings = {answer.quantize(unit, way) for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)}
        for guess in (max(roundings) + steps * unit for steps in (-2, -1, 0, 1)):
            assert is_right(f"{guess:e}", math.exp(math.log(answer))) == (guess in roundings), (guess, answer)


@pytest.mark.parametrize(
    ("states", "typed", "chosen"),
    [(["low", "high"], " High", 1), (["low", "high"], "2", 1), (["0", "1"], "1", 1), (["a", "A"], "A", 1)],
)
def test_a_state_goes_by_its_name_before_its_row(states, typed, chosen):
    assert [is_right(typed, quiz.State(states, i)) for i in range(2)] == [i == chosen for i in range(2)]
