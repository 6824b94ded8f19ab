# Count once, train four models, and rebuild only what is out of date. Copy this folder, then:
#
#   make CORPUS=news.txt                                          writes models/corpus.{counts,glove,lsa,plsa,lda}
#   make -j 4 CORPUS=news.txt OPTIONS="--threads 2 --memory 2G"   each job takes what OPTIONS allows
#   make lda CORPUS=news.txt WARM=1                               start from the last model, keeping its topic numbers

# Files or folders of text. Make cannot take names with spaces here, but the files within a folder may have them.
CORPUS = corpus.txt
OUT = models/corpus
OPTIONS =
WARM =
EMBEDTOOL = embedtool

CONFIGS := $(dir $(lastword $(MAKEFILE_LIST)))
MODELS = glove lsa plsa lda

.PHONY: all counts $(MODELS) edited
all: $(MODELS)
counts $(MODELS): %: $(OUT).%

# A folder's own time misses changes to the files in it.
EDITED := $(if $(wildcard $(OUT).counts),$(shell find -L $(CORPUS) -newer $(OUT).counts | head -n 1))

# A folder appears whole, with the time at which it was finished, so a failed run leaves its target out of date.
$(OUT).counts: $(CORPUS) $(CONFIGS)count.yaml $(if $(EDITED),edited)
	$(EMBEDTOOL) count $(CORPUS) --config $(CONFIGS)count.yaml -o $@ $(OPTIONS)

# LSA is exact, so it has no start to choose.
START = $(if $(and $(WARM),$(filter-out lsa,$*),$(wildcard $@)),--init-from $@)

$(MODELS:%=$(OUT).%): $(OUT).%: $(OUT).counts $(CONFIGS)%.yaml
	$(EMBEDTOOL) train-$* $< --config $(CONFIGS)$*.yaml -o $@ $(START) $(OPTIONS)
