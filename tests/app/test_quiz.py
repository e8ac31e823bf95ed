import math
import random
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import pytest

from bayesboard.editor.guesses import State, is_right
from bayesboard.editor.session import Session


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (0.356275, ["0.356275", "0.356", "0,36", "35.6%"], ["0.35", "0.4", "0.357"]),
        (math.nextafter(11532, 0), ["11532", "11530", "11,500", "12000", "1.2e4"], ["11540", "11000", "10000", "1e4"]),
        (11532, ["11532"], ["11530", "11500", "1.2e4"]),
        (0.997484, ["0.997", "1.00"], ["0.998", "1", "1.", "01", "1e0"]),
        (0.097, ["0.097", "0.10", "10%", "1.0e-1"], ["0.1", "0.100", "0.09", "10.0%"]),
        (0.3012, ["0.30", "30%"], ["0.3"]),
        (0.50000001, ["0.5"], ["0.51"]),
        (0.96, ["96%"], ["1", "100%"]),
        (203.0, ["200", "2.0e2"], ["200.", "200.0", "2e2", "210"]),
        (997.0, ["1,000", "1000", "997,000"], ["1,001"]),
        (3828 / 11532, ["3,828/11,532", "3 828 / 11 532", "3828/11,532", "38,28/115,32"], ["3,829/11,532", "33.2"]),
        (math.nextafter(1, 0), ["1", "100%"], ["0.99"]),
        (0.945, ["0.95", "0.94", "0.945", "94%", "95 %", "9.5e-1", "0.9450"], ["0.9", "0.950", "0.944", "0.96", "1"]),
        (0.998422, ["0.998", "0.9984", "1.00", "99.8%"], ["0.999", "0.9985", "0.99", "1.000", "999/1000", "99.9%"]),
        (math.exp(math.log(11532)), ["11,532", "11 532", "11,532.0", "1.15e4"], ["11.532", "11,533", "1,1532"]),
        (1234567.25, ["1,234,567", "1,234,567.3", "1234567,2"], ["1,234,568"]),
        (250.125, ["250,125", "250"], ["250125"]),
        (1 / 21, ["1/21", "0.01 / 0.21", "0.048", "4.76e−2"], ["1/20", "0.05", "0", "0e999999999999999999999"]),
        (12, ["12", "012", "12.0", "24/2"], ["1,2", "12.4", "12,000"]),
        (0.0, ["0"], ["0.001", "-0.001"]),
        (-0.045, ["-0.045", "−4.5%", "- 9/200"], ["0.045", "-0.04", "0"]),
        (0.045, ["+0.045"], ["-0.045"]),
        (927372692193078999176, ["927,372,692,193,078,999,176"], ["927372692193078999177"]),
    ],
)
def test_counts_must_be_exact_and_other_numbers_may_be_rounded(answer, right, wrong):
    assert [text for text in right + wrong if is_right(text, answer)] == right


def test_a_guess_is_right_exactly_when_decimal_arithmetic_rounds_to_it():
    rng = random.Random(1)
    for _ in range(2000):
        answer = Decimal(rng.randrange(1000, 10000)).scaleb(rng.randrange(-12, 3))
        unit = Decimal(1).scaleb(answer.adjusted() - rng.randrange(1, 5))
        roundings = {answer.quantize(unit, way) for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)}
        for guess in (max(roundings) + steps * unit for steps in (-2, -1, 0, 1)):
            right = guess in roundings and (len(guess.as_tuple().digits) > 1 or guess == answer)
            assert is_right(f"{guess:e}", math.exp(math.log(answer))) == right, (guess, answer)


def test_a_rounding_is_right_however_it_is_written():
    rng = random.Random(2)
    for _ in range(1000):
        answer = Decimal(rng.randrange(10000, 100000)).scaleb(rng.randrange(-9, 5))
        guess = answer.quantize(Decimal(1).scaleb(answer.adjusted() - rng.randrange(1, 5)))
        for text in (f"{guess:e}", f"{guess:f}", f"{guess:,f}", f"{guess:%}"):
            assert is_right(text, float(answer)), (text, answer)


@pytest.mark.parametrize(
    ("states", "typed", "chosen"),
    [(["low", "high"], " High", 1), (["low", "high"], "2", 1), (["0", "1"], "1", 1), (["a", "A"], "A", 1)],
)
def test_a_state_goes_by_its_name_before_its_row(states, typed, chosen):
    assert [is_right(typed, State(states, i)) for i in range(2)] == [i == chosen for i in range(2)]


def test_switching_off_and_on_hides_the_answers_even_with_no_run_between():
    predict = Session().predict
    predict.switch(True)
    predict.reveal_all()
    assert predict.shows("Rain")
    predict.switch(False)
    predict.switch(True)
    assert not predict.shows("Rain")
