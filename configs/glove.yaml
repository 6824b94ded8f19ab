# embedtool train-glove corpus.txt --config glove.yaml
# Keys are named as the options in `embedtool train-glove --help`, and a flag overrides them.
train-glove:
  dim: 100
  resume: true # carry on after an interruption; harmless when there is no checkpoint
  # iterations: 50 # by default, the smaller the corpus the more passes
  # memory: 2G
