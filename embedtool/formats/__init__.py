"""Other tools' file formats. Readers and writers work a block at a time, so no file is ever held whole."""

VECTOR_FORMATS = ("word2vec", "word2vec-binary", "glove", "csv", "projector")
MATRIX_FORMATS = ("matrix-market", "uci", "lda-c")
EXPORT_FORMATS = (*VECTOR_FORMATS, "ldavis", *MATRIX_FORMATS)
IMPORT_FORMATS = (*VECTOR_FORMATS, *MATRIX_FORMATS, "glove-cooccurrence")
