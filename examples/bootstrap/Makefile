# An error bar on the cosine of two words, from runs on resampled lines.
#   make -j2 CORPUS=text.txt WORDS='king queen'
include ../common.mk

CORPUS ?= $(error name a raw text, as in: make CORPUS=text.txt)
WORDS ?= king queen
SEEDS ?= 1 2 3 4 5 6 7 8 9 10
OPTIONS ?=
RUNS := $(SEEDS:%=$(BUILD)/run-%.wv)

all: $(RUNS)
	@for run in $^; do wv similarity -e $$run $(WORDS) || exit; done | awk '{ sum += $$1; squares += $$1 ^ 2 } \
		END { printf "cosine\t%.3f\t+-\t%.3f\n", sum / NR, sqrt((squares - sum ^ 2 / NR) / (NR - 1)) }'
	@printf '%s\n' $(WORDS) | wv stability -q $^ --words -

$(BUILD)/run-%.wv: $(CORPUS) | $(BUILD)
	wv train -q --tokenize $< --bootstrap --seed $* $(OPTIONS) -o $@
