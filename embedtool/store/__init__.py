"""Folders on disk: their manifests, and how they are opened and replaced."""
