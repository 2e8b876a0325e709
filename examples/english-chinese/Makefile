# English to Chinese from sentence pairs, such as Tatoeba's: `English<TAB>Chinese` lines.
#   make PAIRS=cmn.txt DICTIONARY=en-zh.txt    word by word, in three ways (the zh and bleu extras)
#   make PAIRS=cmn.txt bridge                  whole sentences, through a GRU (PyTorch too)
#   make PAIRS=cmn.txt matching                a sentence finds its translation (the distill extra)
include ../common.mk

PAIRS ?= $(error name the sentence pairs, as in: make PAIRS=cmn.txt)
DICTIONARY ?=
HELD_OUT ?= 1000
PIECES ?= 6000
BRIDGE_PAIRS ?= 5000
OPTIONS ?= --model skipgram --min-count 2 --window line
GRU_OPTIONS ?=
TEACHER ?= sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
B := $(BUILD)
.PHONY: bridge matching
.SECONDARY:

all: $(B)/shared.scores $(B)/aligned.scores $(B)/both.scores
	@cat $^

$(B)/train.tsv $(B)/test.tsv &: $(PAIRS) split.py | $(B)
	$(PYTHON) split.py $< $(HELD_OUT) $(B)/train.tsv $(B)/test.tsv

$(B)/%.en: $(B)/%.tsv
	cut -f1 $< | wv tokenize -o $@

$(B)/%.zh: $(B)/%.tsv
	cut -f2 $< | wv tokenize --simplified -o $@

$(B)/test.pairs: $(B)/test.en $(B)/test.zh
	paste $^ > $@

$(B)/model.bpe: $(B)/train.en $(B)/train.zh
	wv bpe $^ --size $(PIECES) -o $@

$(B)/%.pieces: $(B)/% $(B)/model.bpe
	wv tokenize $< --bpe $(B)/model.bpe -o $@

# Shared training: a sentence and its translation stand on one line, so their pieces meet.
$(B)/mixed.wv: $(B)/train.en $(B)/train.zh $(B)/model.bpe
	paste -d ' ' $(B)/train.en $(B)/train.zh | wv train -q --bpe $(B)/model.bpe $(OPTIONS) -o $@

$(B)/mixed-%.wv: $(B)/mixed.wv $(B)/train.%.pieces
	wv vocab $(B)/train.$*.pieces --min-count 3 | wv convert $< --words - -o $@

# Separate training, for alignment afterwards.
$(B)/alone-%.wv: $(B)/train.% $(B)/model.bpe
	wv train -q $< --bpe $(B)/model.bpe $(OPTIONS) -o $@

$(B)/%.map: $(B)/%-en.wv $(B)/%-zh.wv
	wv align $^ --parallel $(B)/train.en $(B)/train.zh -o $@

SETS = $(B)/test.pairs $(DICTIONARY)
SCORES = wv eval $< $(SETS) --target $(word 2,$^) $(addprefix --map ,$(filter %.map,$^)) \
	| awk -F '\t' '$$3 ~ /^(bleu|chrf|p@1)$$/ { print "$(basename $(@F))\t" $$3 "\t" $$2 }' > $@

$(B)/shared.scores: $(B)/mixed-en.wv $(B)/mixed-zh.wv $(SETS)
	$(SCORES)

$(B)/aligned.scores: $(B)/alone-en.wv $(B)/alone-zh.wv $(B)/alone.map $(SETS)
	$(SCORES)

$(B)/both.scores: $(B)/mixed-en.wv $(B)/mixed-zh.wv $(B)/mixed.map $(SETS)
	$(SCORES)

# The teacher knows both languages already. It gets the sentences, but not which belong together.
$(B)/distilled.wv: $(B)/train.tsv
	tr '\t' '\n' < $< | wv distill $(TEACHER) - --budget 700000 -o $@

matching: $(B)/mixed.wv $(B)/distilled.wv $(B)/test.tsv $(B)/test.pairs
	wv eval $(B)/mixed.wv $(B)/test.pairs --kind matching
	wv eval $(B)/distilled.wv $(B)/test.tsv --kind matching

# The bridge. The GRU only ever learns to repeat a sentence; a rotation makes it translate.
GRU = $(PYTHON) gru.py $(B)/gru.pt

$(B)/gru.pt: $(B)/mixed.wv $(B)/train.en.pieces $(B)/train.zh.pieces gru.py
	wv convert $< -o $(B)/mixed.npy --save-labels $(B)/mixed.labels
	$(GRU) train $(B)/mixed.npy $(B)/mixed.labels $(filter %.pieces,$^) $(GRU_OPTIONS)

$(B)/seeds.%.npy: $(B)/train.%.pieces $(B)/gru.pt
	head -n $(BRIDGE_PAIRS) $< | $(GRU) encode $@

$(B)/test.%.npy: $(B)/test.%.pieces $(B)/gru.pt
	$(GRU) encode $@ < $<

$(B)/states.map: $(B)/seeds.en.npy $(B)/seeds.zh.npy
	wv align --rows $^ -o $@

$(B)/bridged.npy: $(B)/states.map $(B)/test.en.npy
	wv apply $^ -o $@

BLEU = $(GRU) decode $< $(1) | wv tokenize --bpe $(B)/model.bpe --decode \
	| sacrebleu $(B)/test.$(1) --score-only --force --tokenize $(2) | paste <(echo $(basename $(@F))) - > $@

$(B)/echo-en.bleu: $(B)/test.en.npy
	$(call BLEU,en,13a)

$(B)/echo-zh.bleu: $(B)/test.zh.npy
$(B)/unbridged.bleu: $(B)/test.en.npy
$(B)/bridged.bleu: $(B)/bridged.npy
$(B)/echo-zh.bleu $(B)/unbridged.bleu $(B)/bridged.bleu:
	$(call BLEU,zh,zh)

bridge: $(addprefix $(B)/,echo-en.bleu echo-zh.bleu unbridged.bleu bridged.bleu)
	@cat $^
