# embedtool train-lda corpus.txt --config lda.yaml
# Keys are named as the options in `embedtool train-lda --help`, and a flag overrides them.
train-lda:
  topics: 20
  resume: true # carry on after an interruption; harmless when there is no checkpoint
  # optimize-every: 0 # keep alpha and beta fixed
  # min-docs: 10 # leave out rarer words, which saves memory
  # memory: 2G
