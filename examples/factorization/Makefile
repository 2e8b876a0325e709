# Negative sampling factorises PMI - log k, and NCE the log conditional probability.
#   make CORPUS=file    writes build/factorization.png; needs matplotlib
# The vectors have as many dimensions as there are words, so only the optimum limits the fit.
include ../common.mk

CORPUS ?= $(error name a text, as in: make CORPUS=text.txt)
WORDS ?= 200
NEGATIVES ?= 5
EPOCHS ?= 8
TRAIN := wv train --pairs --min-count 1 --dim $(WORDS) --negatives $(NEGATIVES) --epochs $(EPOCHS)

all: $(BUILD)/factorization.png

$(BUILD)/pairs.txt: $(CORPUS) | $(BUILD)
	wv pairs --tokenize $< --window 2 --sample 1e-3 --vocab <(wv vocab --tokenize $< --max-size $(WORDS)) -o $@

$(BUILD)/counts.tsv: $(BUILD)/pairs.txt
	wv cooc --pairs $< | wv convert -o $@

# PMI compares with the contexts' own frequencies, so the noise must follow them: exponent 1.
$(BUILD)/negative.wv $(BUILD)/nce.wv: $(BUILD)/%.wv: $(BUILD)/pairs.txt
	$(TRAIN) $< --loss $* --noise-exponent 1 -o $@

$(BUILD)/factorization.png: plot.py $(BUILD)/counts.tsv $(BUILD)/negative.wv $(BUILD)/nce.wv
	$(PYTHON) $^ $(NEGATIVES) $@
