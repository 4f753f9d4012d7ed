"""K-mers: counted in reads, merged over a cohort, selected and looked up."""
