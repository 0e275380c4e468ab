from random import Random

import pytest

from tests.survival.parsers import CASES


@pytest.mark.parametrize("name", CASES)
def test_any_input_is_read_or_refused(name):
    parse, make = CASES[name]
    for seed in range(30):
        parse(make(Random(seed)))
