import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from embedtool.errors import EmbedtoolError
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace
from embedtool.settings.study import Grouping
from embedtool.study import prevalence, regression
from embedtool.study.join import Joined


@pytest.fixture
def estimate(tmp_path):
    with Engine(2, Workspace(tmp_path, 2**30, 4)) as engine:

        def run(shares, columns, lengths=None, records=None, **options):
            lengths = np.ones(len(shares), np.float32) if lengths is None else np.float32(lengths)
            columns = {name: list(map(str, values)) for name, values in columns.items()}
            joined = Joined(columns, np.arange(len(shares)) if records is None else np.array(records))
            return prevalence.prevalences(engine, np.float32(shares), lengths, joined, Grouping(by="g", **options))[0]

        yield run


@pytest.mark.parametrize("controls", [(), ("x",), ("x", "c")])
def test_estimates_and_errors_agree_with_statsmodels(estimate, monkeypatch, controls):
    random, fits, fit = np.random.default_rng(0), [], regression.fit
    monkeypatch.setattr(regression, "_TASK_NUMBERS", 100)
    monkeypatch.setattr(regression, "fit", lambda *arguments: fits.append(fit(*arguments)) or fits[0])
    table = pandas.DataFrame(
        {"g": random.choice(list("abc"), 200, p=[0.1, 0.6, 0.3]), "c": random.choice(list("uvw"), 200)}
    )
    table["x"] = 1900 + random.integers(0, 50, 200) + 30 * (table.g == "a")
    shares = np.float32([random.dirichlet([0.5, 1, (x - 1890) / 40]) for x in table.x])
    found = estimate(shares, table, control=controls, baseline="a")
    for topic in range(3):
        theirs = smf.ols(" + ".join(["y ~ g", *controls]), table.assign(y=shares[:, topic])).fit(cov_type="HC2")
        assert found.differences.value[1:, topic] == pytest.approx(theirs.params.values[1:3])
        assert np.sqrt(fits[0].difference_variances[1:, topic]) == pytest.approx(theirs.bse.values[1:3])
        average = np.tile(theirs.model.exog.mean(0), (3, 1))
        average[:, 1:3] = np.eye(3)[:, 1:]
        means = theirs.t_test(average)
        assert found.shares.value[:, topic] == pytest.approx(means.effect)
        assert np.sqrt(fits[0].variances[:, topic]) == pytest.approx(means.sd)


def test_symmetric_shares_get_the_intervals_of_student_and_welch(estimate):
    a, b = 0.4 + np.linspace(-0.1, 0.1, 12), 0.5 + np.linspace(-0.2, 0.2, 7)
    found = estimate(np.column_stack([np.r_[a, b], 1 - np.r_[a, b]]), {"g": "a" * 12 + "b" * 7})
    student, welch = stats.ttest_1samp(b, 0), stats.ttest_ind(b, a, equal_var=False)
    assert (found.shares.low[1, 0], found.shares.high[1, 0]) == pytest.approx(student.confidence_interval(), abs=1e-6)
    assert [end[1, 0] for end in found.differences[1:]] == pytest.approx(welch.confidence_interval(), abs=1e-6)
    assert [end[0, 0] for end in found.differences] == [0, 0, 0]


@pytest.mark.parametrize("parts", [1, 6])
@pytest.mark.parametrize("sizes", [(10, 10), (10, 100), (60, 60)])
@pytest.mark.parametrize("concentration", [1, 3, 20])
def test_intervals_cover_the_truth(estimate, concentration, sizes, parts):
    random, covered = np.random.default_rng(0), []
    truth = np.array([[0.1] * 5 + [0.2, 0.2, 0.1], [0.05, 0.1, 0.15, 0.2, 0.1, 0.1, 0.2, 0.1]])
    groups, records = np.repeat([0, 1], sizes), np.repeat(np.arange(sum(sizes)), parts)
    for _ in range(100):
        sources = random.gamma(concentration * truth[groups]) + 1e-30
        shares = random.gamma(20 * (sources / sources.sum(1, keepdims=True))[records]) + 1e-30
        shares /= shares.sum(1, keepdims=True)
        lengths = random.integers(50, 200, len(records))
        found = estimate(shares, {"g": groups}, lengths, records)
        pairs = (found.shares, truth), (found.differences, truth - truth[0])
        covered.append([((low <= true) & (true <= high)) for (_, low, high), true in pairs])
    assert found.documents.tolist() == list(sizes)
    assert 0.92 <= np.mean(np.array(covered)[:, 0]) <= 0.98
    assert 0.92 <= np.mean(np.array(covered)[:, 1, 1]) <= 0.98


def test_parts_are_weighted_by_their_tokens_and_empty_or_unmatched_documents_count_for_nothing(estimate):
    shares = [[1, 0], [0, 1], [0.5, 0.5], [1, 0], [1, 0], [0, 1], [0, 1]]
    found = estimate(shares, {"g": ["a", "a", "a", "", "b"]}, [30, 10, 5, 0, 9, 9, 9], [0, 0, 1, 2, -1, 3, 4])
    assert found.documents.tolist() == [2, 1]
    assert found.shares.value[:, 0] == pytest.approx([(0.75 + 0.5) / 2, 0])
    assert np.isnan([found.shares.low[1], found.differences.high[1]]).all()


def test_a_control_that_decides_the_group_is_refused_and_one_that_repeats_another_is_not(estimate):
    shares = np.random.default_rng(0).dirichlet([1, 1], 8)
    columns = {"g": "aaaabbbb", "speaker": "ppqqrrss", "x": [1, 2, 3, 4] * 2, "y": [2, 4, 6, 8] * 2, "same": [7] * 8}
    with pytest.raises(EmbedtoolError, match="speaker cannot be held constant"):
        estimate(shares, columns, control="speaker")
    once, twice = (estimate(shares, columns, control=names).differences for names in (["x"], ["x", "y", "same"]))
    assert np.array(twice) == pytest.approx(np.array(once))
