"""Feature selectors, as scikit-learn transformers on plain arrays."""
