import math
import random

import pytest

from skillsearch.evaluation import metrics
from skillsearch.evaluation.bootstrap import estimate, resample
from skillsearch.evaluation.metrics import Ranking, at


def ranked(ids, gold, explicit="", score=0.9):
    return Ranking([(id_, score) for id_ in ids], set(gold), set(explicit))


def figures(rankings, named):
    return {name: values[0] for name, values in resample(rankings, named).items()}


def test_ranking_metrics_agree_with_ranx(ranx):
    draw = random.Random(0)
    skills = [f"s{number}" for number in range(60)]
    rankings = {
        f"q{number}": ranked(
            draw.sample(skills, draw.randint(1, 60)), draw.sample(skills, draw.randint(1, 25))
        )
        for number in range(80)
    }
    named = {
        "map": metrics.average_precision,
        "mrr": metrics.reciprocal_rank,
        "ndcg": metrics.ndcg,
        **at("ndcg", metrics.ndcg, 1, 5, 100),
        **at("precision", metrics.precision, 1, 5, 100),
        **at("recall", metrics.recall, 1, 5, 100),
    }
    qrels = ranx.Qrels({q: dict.fromkeys(one.gold, 1) for q, one in rankings.items()})
    run = ranx.Run(
        {
            q: {id_: 1 / rank for rank, (id_, _) in enumerate(one.skills, 1)}
            for q, one in rankings.items()
        }
    )
    expected = ranx.evaluate(qrels, run, list(named))
    assert figures(list(rankings.values()), named) == pytest.approx(expected)


def test_rp_divides_by_the_smaller_of_k_and_the_labels():
    assert metrics.r_precision(ranked("axbyz", "ab"), k=5) == (1, 1)
    assert metrics.r_precision(ranked("axbyz", "abcdefg"), k=5) == (2 / 5, 1)


def test_bholas_ndcg_divides_by_the_ideal_gain_of_all_tags():
    perfect = ranked("abc", "abc")
    assert metrics.ndcg(perfect, k=1) == (1, 1)
    assert metrics.bhola_ndcg(perfect, k=1)[0] == pytest.approx(1 / (1 + 1 / math.log2(3) + 1 / 2))


def test_f1_is_micro_averaged_over_the_selected_skills():
    rankings = [Ranking([], set("abcd"), selected=set("ax")), Ranking([], {"a"}, selected={"a"})]
    assert figures(rankings, metrics.AT_THRESHOLD) == pytest.approx(
        {"Precision": 2 / 3, "Recall": 2 / 5, "F1": 1 / 2}
    )


def test_explicit_and_implicit_measures():
    rankings = [
        ranked("abcx", gold="axy", explicit="abcd"),
        ranked("e", gold="e", explicit="e"),  # nothing implicit, so RIIM leaves it out
        ranked("z", gold="z", score=0.4),  # nothing explicit, so REIM leaves it out
    ]
    named = {"EIM": metrics.eim, "RIIM": metrics.riim, "REIM": metrics.reim}
    assert figures(rankings, named) == {"EIM": 4 / 2, "RIIM": 0.5 / 2, "REIM": (3 / 4 + 1) / 2}


def test_calibration_counts_the_skills_within_the_margin():
    scores = {"a": 0.86, "b": 0.85, "c": 0.8, "d": 0.75, "e": 0.74}
    assert metrics.calibration(Ranking(list(scores.items()), set("abde")), level=0.8) == (2, 3)


def test_finding_nothing_scores_zero_but_having_no_gold_is_left_out():
    rankings = [ranked("a", "a"), ranked("", "a"), ranked("a", "")]
    named = {
        "MAP": metrics.average_precision,
        "MRR": metrics.reciprocal_rank,
        "nDCG": metrics.ndcg,
        **at("P", metrics.precision, 1),
    }
    assert figures(rankings, named) == dict.fromkeys(named, 0.5)


def test_a_metric_that_no_case_defines_has_no_estimate():
    assert estimate(resample([ranked("a", "a")], {"EIM": metrics.eim})["EIM"]) is None


def mrr_with(hits, count=400):
    rankings = [ranked("a" if number < hits else "x", "a") for number in range(count)]
    return resample(rankings, {"MRR": metrics.reciprocal_rank})["MRR"]


def test_the_interval_is_repeatable_and_matches_the_binomial_one():
    figure = estimate(mrr_with(200))
    margin = 1.96 * math.sqrt(0.25 / 400)
    assert figure.value == 0.5
    assert (figure.low, figure.high) == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.007)
    assert figure == estimate(mrr_with(200))


def test_a_change_is_paired_so_it_shows_where_the_intervals_overlap():
    before, after = estimate(mrr_with(200)), estimate(mrr_with(210), mrr_with(200))
    assert after.low < before.high
    assert 0 < after.change.low < after.change.value == pytest.approx(0.025)
