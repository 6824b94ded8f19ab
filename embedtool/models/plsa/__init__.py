"""pLSA."""
