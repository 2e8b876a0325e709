# GloVe from a folder of text files, which `make -j` counts side by side.
#   make -j8 SHARDS=folder
include ../common.mk

SHARDS ?= $(error name a folder of text files, as in: make SHARDS=texts)
NAMES := $(sort $(notdir $(wildcard $(SHARDS)/*)))

all: $(BUILD)/glove.wv

$(BUILD)/%.vocab: $(SHARDS)/% | $(BUILD)
	wv vocab --tokenize $< -o $@

# Rare words are dropped only here, once their counts are whole.
$(BUILD)/vocabulary: $(NAMES:%=$(BUILD)/%.vocab)
	wv merge $^ --min-count 5 -o $@

$(BUILD)/%.cooc: $(SHARDS)/% $(BUILD)/vocabulary
	wv cooc --tokenize $< --vocab $(BUILD)/vocabulary -o $@

$(BUILD)/glove.wv: $(NAMES:%=$(BUILD)/%.cooc)
	wv merge $^ | wv train --model glove -o $@
