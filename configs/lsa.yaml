# embedtool train-lsa corpus.txt --config lsa.yaml
# Keys are named as the options in `embedtool train-lsa --help`, and a flag overrides them.
train-lsa:
  weighting: log-entropy # or tfidf, or count
  # dim: 300 # a value given here is refused, not lowered, if the corpus is too small for it
  # stopwords: none # or a file with a word a line
  # memory: 2G
