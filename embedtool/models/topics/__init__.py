"""What pLSA and LDA share."""
