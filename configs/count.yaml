# embedtool count corpus.txt --config count.yaml
# Keys are named as the options in `embedtool count --help`, and a flag overrides them.
# These options decide what a document and a word are, for every model that is trained on the counts.
count:
  # text-field: body # for CSV and JSON Lines
  # phrases: true # join collocations, such as new_york
  # min-count: 20 # a smaller vocabulary
  # memory: 2G
