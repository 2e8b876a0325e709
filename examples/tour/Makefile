# A first tour of word vectors. Each stop is a target, and `make` visits them all.
#   make CORPUS=wiki.txt.xz SETS='wordsim353.tab questions-words.txt'
# ../pytorch then loads build/words.wv into torch.nn.Embedding.
include ../common.mk

CORPUS ?= $(error name a raw text, as in: make CORPUS=wiki.txt.xz)
SETS ?= $(error name some test sets, as in: make SETS=wordsim353.tab)
PAIR ?= cat dog
UNSEEN ?= catlike
SIZES ?= 250 1000 4000
WORDS ?= 300
OPTIONS ?=
STOPS := one-hot sentences cost unseen scores
.PHONY: $(STOPS)
.SECONDARY:

all: $(STOPS) $(BUILD)/words.png

$(BUILD)/words.wv: $(CORPUS) | $(BUILD)
	wv train -q --tokenize $< --subwords 3-6 $(OPTIONS) -o $@

# One-hot vectors hold all words equally unlike. Dense ones do not.
one-hot: $(BUILD)/words.wv
	@printf '%s 1 0\n%s 0 1\n' $(PAIR) | wv similarity -e - $(PAIR) | paste <(echo one-hot) -
	@wv similarity -e $< $(PAIR) | paste <(echo dense) -

# Four sentences give 46 pairs, on which no softmax model's loss can fall below 1.26784.
$(BUILD)/sentences.log: sentences.txt | $(BUILD)
	wv train -q $< --model skipgram --loss softmax --window 1 --min-count 1 --dim 16 \
		--epochs 500 --lr 0.1 --log $@ -o $(BUILD)/sentences.wv

sentences: $(BUILD)/sentences.log
	@wv pairs sentences.txt --window 1 | wc -l | paste <(echo pairs) -
	@tail -1 $< | grep -o '"loss": [0-9.]*' | tr -d '":' | tr ' ' '\t'

# Softmax costs in proportion to the vocabulary, and negative sampling does not. Under `make -j`
# other jobs disturb these times.
$(BUILD)/tokens.txt: $(CORPUS) | $(BUILD)
	wv tokenize -q $< | head -n 20000 > $@

$(BUILD)/%.seconds: $(BUILD)/tokens.txt
	wv vocab -q $< --max-size $* -o $@.vocab
	for loss in negative softmax; do TIMEFORMAT=%1R; \
		{ time wv train -q $< --vocab $@.vocab --loss $$loss --epochs 1 --threads 1 -o /dev/null 2>&3; } \
		3>&2 2>&1 || exit; done | paste <(echo $*) - - > $@

cost: $(SIZES:%=$(BUILD)/%.seconds)
	@printf 'words\tnegative sampling, s\tsoftmax, s\n' | cat - $^

# A word that the text never had still gets a vector, from its character n-grams.
unseen: $(BUILD)/words.wv
	@wv neighbors -e $< -k 3 $(UNSEEN)

scores: $(BUILD)/words.wv
	@wv eval $< $(SETS)

$(BUILD)/words.png: $(BUILD)/words.wv
	wv plot $< --top $(WORDS) -o $@
