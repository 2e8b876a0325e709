# A failure anywhere in a pipeline stops make, and leaves no half-written target.
SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:

BUILD ?= build
PYTHON ?= python3

.DEFAULT_GOAL := all
.PHONY: all

$(BUILD):
	mkdir -p $@
