"""Users' files, read and joined into cohorts."""
