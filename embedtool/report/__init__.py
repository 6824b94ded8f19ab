"""A model as one HTML file. Python gathers the figures as JSON, and the scripts beside it draw them as text nodes."""
