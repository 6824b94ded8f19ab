"""Typed settings, each with its default, range and help. The command line and the Python keywords come from them."""

VERSION = "0.2.0"
