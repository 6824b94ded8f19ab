"""Sparse products, weighting, the Lanczos eigensolver and ranking."""
