"""Leak-free leukemia risk and subtype classifiers from omics tables."""

__version__ = "0.1.0"
