"""Labelling text: training a classifier, and predicting with one."""
