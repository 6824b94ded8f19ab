# embedtool train-plsa corpus.txt --config plsa.yaml
# Keys are named as the options in `embedtool train-plsa --help`, and a flag overrides them.
train-plsa:
  topics: 20
  resume: true # carry on after an interruption; harmless when there is no checkpoint
  # tempering: 1 # plain EM, which fits the training text more closely and new text less well
  # memory: 2G
