"""Whole runs, from inputs to a published folder."""
