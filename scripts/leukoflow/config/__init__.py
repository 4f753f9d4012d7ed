"""Loading and validating a config. The Snakefile imports this, so it stays light."""
