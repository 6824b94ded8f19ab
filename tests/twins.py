"""Slow, obvious versions of the mathematics, on dense float64 arrays."""

import itertools

import numpy as np
from scipy.special import gammaln, softmax

from embedtool.kernels.lanes import WIDTH
from embedtool.models.glove.kernels import BIAS, BIAS_STEP, ERROR_CLIP, VECTOR_ADAPTATION, VECTOR_STEP


def rows_to_one(values):
    return values / values.sum(-1, keepdims=True)


def unit_rows(values):
    return values / np.linalg.norm(values, axis=-1, keepdims=True).clip(1e-300)


def log_entropy(counts):
    shares = counts / counts.sum(0)
    entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(0)
    return unit_rows(np.log1p(counts) * (1 - entropy / np.log(counts.any(1).sum() + 1)))


def ppmi(counts):
    context_given_word = counts / counts.sum(1, keepdims=True).clip(1e-300)
    return np.log(np.maximum(context_given_word / rows_to_one(counts.sum(0) ** 0.75), 1))


def glove_cost(counts, words, contexts, word_biases, context_biases, x_max, power):
    """Half the mean of f e^2 over the entries."""
    i, j = counts.nonzero()
    errors = (words[i] * contexts[j]).sum(1) + word_biases[i] + context_biases[j] - np.log(counts[i, j])
    return np.mean(np.minimum((counts[i, j] / x_max) ** power, 1) * errors**2) / 2


def glove_steps(cells, words, word_scalars, contexts, context_scalars, rate, objective):
    """A step, in place, for each (word, context, count), where an empty cell has the count 0. Returns the cost."""
    cost = 0
    for start in range(0, len(cells), WIDTH):
        batch = []
        for i, j, count in cells[start : start + WIDTH]:
            fit = words[i] @ contexts[j] + word_scalars[i, BIAS] + context_scalars[j, BIAS]
            if count:
                error, decay = fit - np.log(count), objective.decay
                weight = np.clip((count / np.exp(objective.log_x_max)) ** objective.power, objective.least_weight, 1)
            else:
                error, decay, weight = max(fit - objective.log_empty, 0), 0, objective.empty_weight
            cost += weight * error**2
            weight = min(weight, 2 / (rate * (words[i] @ words[i] + contexts[j] @ contexts[j])))
            batch.append((i, j, weight * decay, weight * np.clip(error, -ERROR_CLIP, ERROR_CLIP)))
        for i, j, shrink, gradient in batch:
            word, context = words[i].copy(), contexts[j].copy()
            words[i] -= rate * word_scalars[i, VECTOR_STEP] * (gradient * context + shrink * word)
            contexts[j] -= rate * context_scalars[j, VECTOR_STEP] * (gradient * word + shrink * context)
            for scalars in (word_scalars[i], context_scalars[j]):
                scalars[BIAS] -= scalars[BIAS_STEP] * gradient
                scalars[BIAS_STEP] -= scalars[BIAS_STEP] ** 3 * gradient**2 / 2
                scalars[VECTOR_STEP] -= scalars[VECTOR_STEP] ** 3 * VECTOR_ADAPTATION * gradient**2 / 2
    return cost


def plsa_iteration(counts, mixes, topic_words, tempering):
    """The next p(z|d) and p(w|z), and the objective per token before the step."""
    joint = (mixes[:, :, None] * topic_words) ** tempering
    expected = counts[:, None] * joint / joint.sum(1, keepdims=True)
    objective = (counts * np.log(joint.sum(1))).sum() / counts.sum() / tempering
    return rows_to_one(expected.sum(2)), rows_to_one(expected.sum(0)), objective


def fold_in(counts, topic_words, prior, tempering, iterations):
    mixes = np.full((len(counts), len(prior)), 1 / len(prior))
    for _ in range(iterations):
        joint = (mixes[:, :, None] * topic_words) ** tempering
        mixes = rows_to_one((counts[:, None] * joint / joint.sum(1, keepdims=True)).sum(2) + prior)
    return mixes


def lda_log_likelihood(document_topics, word_topics, alpha, beta):
    """ln p(words, topics), as a product of Dirichlet-multinomials."""

    def log_polya(counts, prior):
        cells = gammaln(counts + prior) - gammaln(prior)
        return cells.sum() - (gammaln(counts.sum(1) + prior.sum()) - gammaln(prior.sum())).sum()

    return log_polya(document_topics, alpha) + log_polya(word_topics.T, np.full(len(word_topics), beta))


def topic_counts(owners, topics, count):
    """How many tokens of each document, or each word, have each topic."""
    table = np.zeros((owners.max() + 1, count))
    np.add.at(table, (owners, topics), 1)
    return table


def lda_posterior(documents, words, alpha, beta):
    """The probability of every assignment of topics to these tokens, with an axis for each token."""
    logs = [
        lda_log_likelihood(*(topic_counts(side, topics, len(alpha)) for side in (documents, words)), alpha, beta)
        for topics in itertools.product(range(len(alpha)), repeat=len(words))
    ]
    return softmax(logs).reshape([len(alpha)] * len(words))
