"""What Python programs call. It runs the same jobs as the command line, and its keywords are the commands' options."""

from embedtool.api.counts import Counts
from embedtool.api.functions import count, load, train, train_glove, train_lda, train_lsa, train_plsa
from embedtool.api.model import Model

__all__ = ["Counts", "Model", "count", "load", "train", "train_glove", "train_lda", "train_lsa", "train_plsa"]
