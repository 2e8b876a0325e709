# A bilingual lexicon from two unrelated texts and a dictionary of seeds, or none.
#   make SOURCE=en.txt TARGET=es.txt SEEDS='--dictionary en-es.txt'
include ../common.mk

SOURCE ?= $(error name a raw text in each language, as in: make SOURCE=en.txt TARGET=es.txt)
TARGET ?= $(error name the second text, as in: make TARGET=es.txt)
SEEDS ?= --unsupervised
ENTRIES ?= 10000
OPTIONS ?=

all: $(BUILD)/lexicon.tsv

$(BUILD)/source.wv: $(SOURCE)
$(BUILD)/target.wv: $(TARGET)
$(BUILD)/source.wv $(BUILD)/target.wv: | $(BUILD)
	wv train --tokenize $^ $(OPTIONS) -o $@

$(BUILD)/languages.map: $(BUILD)/source.wv $(BUILD)/target.wv $(wildcard $(SEEDS))
	wv align $(wordlist 1,2,$^) $(SEEDS) -o $@

# A word, its translation and the score.
$(BUILD)/lexicon.tsv: $(BUILD)/languages.map $(BUILD)/source.wv $(BUILD)/target.wv
	wv vocab --tokenize $(SOURCE) --min-count 5 --max-size $(ENTRIES) | wv translate $^ -k 1 \
		| awk -F '\t' -v OFS='\t' '{ print $$3, $$1, $$2 }' > $@
