"""Finding documents: the word index, and the ranking that mixes it with a model."""
