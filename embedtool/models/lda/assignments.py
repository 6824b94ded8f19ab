"""The topic that each token starts with, in the layout of the tiles' places."""

import numpy as np

from embedtool.kernels.random import seeds
from embedtool.models.iterative import WarmStart
from embedtool.models.lda import background, gibbs_start
from embedtool.models.tiling import Tiling
from embedtool.models.topics.results import earlier_topics_of_words
from embedtool.models.topics.start import Start
from embedtool.runtime.engine import Output


def first_assignments(
    tiling: Tiling, start: Start, warm_start: WarmStart | None, seed_words: list[np.ndarray]
) -> np.ndarray:
    engine, count, seed = tiling.engine, start.settings.topics, start.settings.seed
    assignments = engine.space.array(tiling.places.shape, np.uint16)
    blocks = list(zip(map(Output, assignments), tiling.places, tiling.offsets, strict=True))
    streams = seeds(tiling.blocks, seed, 2)
    if warm_start:
        shares = earlier_topics_of_words(warm_start)
        cumulative = engine.space.share(tiling.columns.arrange(np.cumsum(shares, 1, out=shares), count))
        engine.run(
            gibbs_start.from_words, [(*own, cumulative, stream) for own, stream in zip(blocks, streams, strict=True)]
        )
    elif (clusters := start.clusters(engine, seed_words)) is not None:
        word_topics = np.full(len(start.counts.kept), -1, np.int32)
        if not start.anchoring:  # a short text has no room for a background topic beside its own
            random = np.random.default_rng([seed, 5])
            word_topics = background.make_room(engine, start.counts, clusters, len(seed_words), random)
        for topic, words in enumerate(seed_words):
            word_topics[words] = topic
        by_word = engine.space.share(tiling.columns.arrange(word_topics))
        by_document = tiling.rows.arrange(clusters.astype(np.int32))
        engine.run(
            gibbs_start.from_clusters, [(*own, slots, by_word) for own, slots in zip(blocks, by_document, strict=True)]
        )
    else:
        engine.run(
            gibbs_start.at_random, [(own[0], count, stream) for own, stream in zip(blocks, streams, strict=True)]
        )
    return assignments
