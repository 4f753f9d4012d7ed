"""Saving and loading models, and scoring new samples."""
