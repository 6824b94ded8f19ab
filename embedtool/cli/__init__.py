"""The command line: a small file per command, with heavy imports inside the command bodies."""
