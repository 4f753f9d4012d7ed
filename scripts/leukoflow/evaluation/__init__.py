"""The split plan, cross-validation, metrics and comparisons."""
