# Count once, train four models, and rebuild only what is out of date. Copy this folder, then:
#
#   make CORPUS=news.txt                                          writes models/corpus.{counts,glove,lsa,plsa,lda}
#   make -j 4 CORPUS=news.txt OPTIONS="--threads 2 --memory 2G"   each job takes what OPTIONS allows
#   make lda CORPUS=news.txt WARM=1                               start from the last model, keeping its topic numbers
#   make -s sweep CORPUS=news.txt SIZES="10 20 40"                a table for choosing the number of topics

# Files or folders of text. Make cannot take names with spaces here, but the files within a folder may have them.
CORPUS = corpus.txt
OUT = models/corpus
OPTIONS =
WARM =
SIZES = 10 20 40 80
SEEDS = 1 2 3
EMBEDTOOL = embedtool

CONFIGS := $(dir $(lastword $(MAKEFILE_LIST)))
MODELS = glove lsa plsa lda

.PHONY: all counts $(MODELS) sweep changed
all: $(MODELS)
counts $(MODELS): %: $(OUT).%

# A folder's own time misses edits to the files in it. And times alone miss another CORPUS, a file that was removed, and
# one that was replaced by an older one, so the files' checksum is kept beside the counts.
EDITED := $(if $(wildcard $(OUT).counts),$(shell find -L $(CORPUS) -newer $(OUT).counts | head -n 1))
CHECKSUM := $(firstword $(shell find -L $(CORPUS) -type f -exec cksum {} + | LC_ALL=C sort | cksum))
REPLACED := $(filter-out $(shell cat $(OUT).checksum 2>/dev/null),$(CHECKSUM))

# A folder appears whole, with the time at which it was finished, so a failed run leaves its target out of date.
$(OUT).counts: $(CORPUS) $(CONFIGS)count.yaml $(if $(EDITED)$(REPLACED),changed)
	$(EMBEDTOOL) count $(CORPUS) --config $(CONFIGS)count.yaml -o $@ $(OPTIONS) $(ASIDE)
	@echo $(CHECKSUM) > $(OUT).checksum

# LSA is exact, so it has no start to choose.
START = $(if $(and $(WARM),$(filter-out lsa,$*),$(wildcard $@)),--init-from $@)

$(MODELS:%=$(OUT).%): $(OUT).%: $(OUT).counts $(CONFIGS)%.yaml
	$(EMBEDTOOL) train-$* $< --config $(CONFIGS)$*.yaml -o $@ $(START) $(OPTIONS)

# The sweep trains LDA at each size on each seed's own sample of the documents, as $(OUT).sweep/SIZE-SEED.lda. Seeds
# alone would agree too well, since every run starts from the same structure in the counts.
RUNS = $(foreach size,$(SIZES),$(SEEDS:%=$(OUT).sweep/$(size)-%.lda))
SIZE_AND_SEED = $(subst -, ,$*)

sweep: ASIDE = >/dev/null # the steps' paths, which would come before the table
sweep: $(RUNS)
	$(EMBEDTOOL) compare $(RUNS) --by-size $(OPTIONS)

$(SEEDS:%=$(OUT).sweep/%.counts): $(OUT).sweep/%.counts: $(OUT).counts
	$(EMBEDTOOL) sample $< --seed $* -o $@ $(OPTIONS) $(ASIDE)

.SECONDEXPANSION:
$(RUNS): $(OUT).sweep/%.lda: $(OUT).sweep/$$(lastword $$(SIZE_AND_SEED)).counts $(CONFIGS)lda.yaml
	$(EMBEDTOOL) train-lda $< --config $(CONFIGS)lda.yaml -o $@ $(OPTIONS) \
		--topics $(firstword $(SIZE_AND_SEED)) --seed $(lastword $(SIZE_AND_SEED)) $(ASIDE)
