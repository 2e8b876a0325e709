# What the window does to semantic and to syntactic analogies.
#   make CORPUS=wiki.txt.xz QUESTIONS=questions-words.txt
include ../common.mk

CORPUS ?= $(error name a raw text, as in: make CORPUS=wiki.txt.xz)
QUESTIONS ?= $(error name Google's analogies, as in: make QUESTIONS=questions-words.txt)
WINDOWS ?= 1 2 5 10
OPTIONS ?= --model skipgram --epochs 5
.PRECIOUS: $(BUILD)/window-%.wv

all: $(WINDOWS:%=$(BUILD)/window-%.scores)
	@printf 'window\tsemantic\tsyntactic\n'
	@cat $^

$(BUILD)/window-%.wv: $(CORPUS) | $(BUILD)
	wv train --tokenize $< --window $* $(OPTIONS) -o $@

$(BUILD)/window-%.scores: $(BUILD)/window-%.wv $(QUESTIONS)
	wv eval $^ --top 30000 --sections | grep -E ':(semantic|syntactic)\s' | cut -f2 \
		| paste <(echo $*) - - > $@
