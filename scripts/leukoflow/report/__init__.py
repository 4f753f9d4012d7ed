"""The HTML report, built from result files alone."""
