"""The other tools. A module named `run_*` is a program, so that its whole process can be timed."""
