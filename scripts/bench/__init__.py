"""Benchmarks of embedtool beside its peers: `python -m scripts.bench --help`."""
