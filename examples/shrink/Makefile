# A published file, converted and shrunk in several ways, with each one's size and scores.
#   make -j2 VECTORS=glove.6B.300d.txt SETS='SimLex-999.txt questions-words.txt'
include ../common.mk

VECTORS ?= $(error name vectors in any format, as in: make VECTORS=glove.6B.300d.txt)
SETS ?= $(error name some test sets, as in: make SETS=SimLex-999.txt)
FORMS ?= float32 float16 int8 pca-100 autoencoder-100 pca-50 autoencoder-50
TOP ?= 30000
.SECONDARY:

all: $(FORMS:%=$(BUILD)/%.row)
	@printf '%s\t' form bytes $(notdir $(SETS)) | sed 's/\t$$/\n/'
	@cat $^

$(BUILD)/float32.wv: $(VECTORS) | $(BUILD)
	wv convert $< -o $@

$(BUILD)/float16.wv $(BUILD)/int8.wv: $(BUILD)/%.wv: $(BUILD)/float32.wv
	wv convert $< --dtype $* -o $@

$(BUILD)/pca-%.wv: $(BUILD)/float32.wv
	wv reduce $< --dim $* -o $@

$(BUILD)/autoencoder-%.wv: $(BUILD)/float32.wv
	wv reduce $< --method autoencoder --dim $* -o $@

$(BUILD)/%.row: $(BUILD)/%.wv $(SETS)
	{ echo $*; wc -c < $<; wv eval $^ --top $(TOP) | cut -f2; } | paste -s - > $@
