"""`python -m embedtool`."""

from embedtool.cli.main import main

main()
