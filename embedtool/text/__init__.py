"""Finding, decoding and tokenizing text."""
