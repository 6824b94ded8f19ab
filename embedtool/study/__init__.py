"""From models to findings: stability, names for topics, and their shares by group."""
