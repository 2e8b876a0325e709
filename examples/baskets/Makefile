# Recommendations from shopping baskets: one basket a line, item ids between spaces.
#   make                              uses generated baskets
#   make BASKETS=file ITEM=sku-123    uses your own; remove build/ when you change files
include ../common.mk

BASKETS ?= $(BUILD)/baskets.txt
ITEM ?= pasta-1

all: $(BUILD)/items.wv $(BUILD)/held-out.txt
	@echo "Instead of $(ITEM):"
	wv neighbors -e $< $(ITEM) -k 3
	@echo "Together with $(ITEM):"
	wv neighbors -e $< $(ITEM) -k 3 --context
	wv eval $^ --kind baskets --context

$(BUILD)/items.wv: $(BASKETS) | $(BUILD)
	awk 'NR % 10' $< | wv train --window line --dim 32 -o $@

$(BUILD)/held-out.txt: $(BASKETS) | $(BUILD)
	awk 'NR % 10 == 0' $< > $@

$(BUILD)/baskets.txt: generate.py | $(BUILD)
	$(PYTHON) $< > $@
