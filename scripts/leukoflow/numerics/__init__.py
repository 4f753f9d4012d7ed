"""Gram-space linear algebra and the SVM solver that selectors and models share."""
