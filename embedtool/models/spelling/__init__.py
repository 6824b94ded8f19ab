"""Word vectors from spelling: a linear map from a word's character n-grams to its vector."""
