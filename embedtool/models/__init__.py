"""The four models. They take arrays and settings, and do no I/O of their own."""
