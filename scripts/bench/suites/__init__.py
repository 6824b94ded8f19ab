"""A module per suite. Each has `run(bench)`, which yields tables."""
