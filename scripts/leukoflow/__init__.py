"""Leak-free leukemia risk and subtype classifiers from omics tables and RNA-seq reads."""

__version__ = "0.1.0"
