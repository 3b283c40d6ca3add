"""The statistics, against tables and against counting."""

from itertools import product

import pytest

from evaluator.analysis.stats import Tally, fisher_p_value, t_critical


@pytest.mark.parametrize(("alpha", "df", "t"), [(0.025, 10, 2.228), (0.001, 30, 3.385), (0.005, 5, 4.032)])
def test_the_critical_t_is_near_the_tables(alpha, df, t):
    assert t_critical(alpha, df) == pytest.approx(t, rel=0.02)


@pytest.mark.parametrize(
    ("before", "now"), [(Tally(5, 0), Tally(0, 4)), (Tally(4, 2), Tally(1, 3)), (Tally(1, 1), Tally(3, 0))]
)
def test_fishers_p_value_is_the_share_of_orders_that_are_as_bad(before, now):
    every_order = product((0, 1), repeat=before.tries + now.tries)
    orders = [order for order in every_order if sum(order) == before.fails + now.fails]
    as_bad = sum(sum(order[: now.tries]) >= now.fails for order in orders)
    assert fisher_p_value(before, now) == pytest.approx(as_bad / len(orders))
