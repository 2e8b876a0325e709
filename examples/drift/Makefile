# The words whose meaning differs most between two periods or domains.
#   make -j2 OLD=1913.txt NEW=wiki.txt
include ../common.mk

OLD ?= $(error name two raw texts, as in: make OLD=1913.txt NEW=wiki.txt)
NEW ?= $(error name the second text, as in: make NEW=wiki.txt)
# For `wv train`. Both sides need the same model.
OPTIONS ?=

all: $(BUILD)/old.wv $(BUILD)/new.wv
	@wv drift $^

$(BUILD)/old.wv: $(OLD)
$(BUILD)/new.wv: $(NEW)
$(BUILD)/old.wv $(BUILD)/new.wv: | $(BUILD)
	wv train --tokenize $^ $(OPTIONS) -o $@
