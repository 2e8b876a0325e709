# Vectors for the words and phrases of a folder of raw documents, and for the documents.
#   make FOLDER=notes
#   wv neighbors -e build/documents.wv notes/one.txt
include ../common.mk

FOLDER ?= $(error name a folder of text files, as in: make FOLDER=notes)
OPTIONS ?=
# With the folders among them, a file that is removed is noticed too.
CONTENTS := $(shell find $(FOLDER) | sed 's/[ :\#]/\\&/g')

all: $(BUILD)/words.wv $(BUILD)/documents.wv

$(BUILD)/phrases.tsv: $(CONTENTS) | $(BUILD)
	wv phrases --tokenize $(FOLDER) -o $@

$(BUILD)/words.wv: $(BUILD)/phrases.tsv
	wv train --tokenize --phrases $< $(FOLDER) $(OPTIONS) -o $@

$(BUILD)/documents.wv: $(BUILD)/words.wv
	wv embed -e $< --per-file --weighting sif $(FOLDER) -o $@
