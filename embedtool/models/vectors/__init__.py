"""Word vectors that another tool trained."""

from embedtool.models.kind import Kind

KIND = Kind("vectors", "Imported word vectors", "embedtool.models.vectors.fitted:ImportedVectors")
