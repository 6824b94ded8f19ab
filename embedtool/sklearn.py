"""scikit-learn transformers from texts to document vectors."""

from collections.abc import Iterable
from typing import ClassVar, Self

import numpy as np

from embedtool import api
from embedtool.api.functions import training_groups, with_keywords
from embedtool.api.sources import Texts
from embedtool.errors import UsageError
from embedtool.models import glove, lda, lsa, plsa
from embedtool.models.kind import Kind
from embedtool.settings.base import require_known

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils import Tags
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise ImportError('embedtool.sklearn needs scikit-learn 1.6 or newer: install embedtool as ".[sklearn]"') from None


class Transformer(TransformerMixin, BaseEstimator):
    """The parameters are the trainer's keywords, and None means its default. `model_` is the trained model."""

    kind: ClassVar[Kind]

    def __init_subclass__(cls, kind: Kind | None = None, **others: object) -> None:
        """scikit-learn finds an estimator's parameters in the signature of its `__init__`."""
        super().__init_subclass__(**others)
        if kind is None:
            return
        names = [name for group in training_groups(kind) for name in group.rules()]

        def __init__(self: Transformer, **options: object) -> None:
            require_known(options, names)
            for name in names:
                setattr(self, name, options.get(name))

        cls.kind, cls.__init__ = kind, with_keywords(__init__, dict.fromkeys(names))  # type: ignore[assignment]

    def fit(self, X: Texts, y: object = None) -> Self:
        self.model_ = api.train(self.kind.name, _not_one_string(X), **self.get_params(deep=False))
        return self

    def transform(self, X: Texts) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.infer(_not_one_string(X))

    def fit_transform(self, X: Texts, y: object = None) -> np.ndarray:
        """Training texts get their vectors as new ones do, so that a classifier sees the same features in both."""
        texts = list(X) if iter(X) is X else X
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([f"{self.kind.name}{number}" for number in range(self.model_.dimensions)], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _not_one_string(texts: Texts) -> Iterable[str | None]:
    if isinstance(texts, str):
        raise UsageError("X must be a list or column of texts, and this is one string")
    return texts


class LSA(Transformer, kind=lsa.KIND):
    """A text's coordinates in the latent space of `embedtool.train_lsa`."""


class PLSA(Transformer, kind=plsa.KIND):
    """A text's shares of the topics of `embedtool.train_plsa`."""


class LDA(Transformer, kind=lda.KIND):
    """A text's shares of the topics of `embedtool.train_lda`."""


class GloVe(Transformer, kind=glove.KIND):
    """The weighted mean of a text's word vectors from `embedtool.train_glove`."""
