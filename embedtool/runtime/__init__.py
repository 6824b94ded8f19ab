"""Where work runs and where its arrays live."""
