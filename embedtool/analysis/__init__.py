"""Answers from a finished model: neighbours, search, topics, scores and reports."""
