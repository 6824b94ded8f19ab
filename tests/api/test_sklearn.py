import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

import embedtool
from embedtool.sklearn import LDA, LSA, PLSA, GloVe
from tests.support import planted_text

TEXTS = planted_text(150).splitlines()
LABELS = [max("01234", key=lambda topic: text.count(f"t{topic}")) for text in TEXTS]
TRANSFORMERS = [LSA(dim=6), PLSA(topics=6), LDA(topics=6, iterations=30), GloVe(dim=6)]


@pytest.mark.parametrize("transformer", TRANSFORMERS, ids=repr)
def test_a_transformer_clones_pickles_and_equals_the_trainer(transformer):
    fresh = clone(transformer)
    with pytest.raises(NotFittedError):
        fresh.transform(TEXTS)
    features = fresh.fit_transform(iter(TEXTS))
    assert_array_equal(features, embedtool.train(fresh.kind.name, TEXTS, **fresh.get_params()).infer(TEXTS))
    assert_array_equal(pickle.loads(pickle.dumps(fresh)).transform(np.array(TEXTS)), features)
    assert len(fresh.get_feature_names_out()) == features.shape[1] == 6


def test_pipelines_are_cross_validated_in_parallel():
    pipeline = Pipeline([("vectors", LSA()), ("labels", LogisticRegression())])
    grid = {"vectors": TRANSFORMERS, "vectors__seed": [1]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(TEXTS, LABELS)
    assert search.cv_results_["mean_test_score"].min() > 0.7


def test_a_column_of_a_frame_becomes_named_columns():
    columns = make_column_transformer((LSA(dim=2), "text")).set_output(transform="pandas")
    assert list(columns.fit_transform(pd.DataFrame({"text": TEXTS}))) == ["lsa__lsa0", "lsa__lsa1"]


def test_mistakes_are_named():
    assert repr(LDA(topics=5)) == "LDA(topics=5)"
    with pytest.raises(TypeError, match="did you mean topics"):
        LDA(topic=5)
    with pytest.raises(ValueError, match="at most 50,000"):
        LDA(topics=70000).fit(TEXTS)
    with pytest.raises(embedtool.EmbedtoolError, match="one string"):
        LSA().fit("corpus.txt")
