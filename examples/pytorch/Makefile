# A .wv file as a torch.nn.Embedding, read by the safetensors library alone.
#   make VECTORS=file WORDS='king queen'    needs torch and safetensors
include ../common.mk

VECTORS ?= $(error name a .wv file, as in: make VECTORS=vectors.wv)
WORDS ?= king queen

all: $(VECTORS)
	$(PYTHON) embedding.py $< $(WORDS)
