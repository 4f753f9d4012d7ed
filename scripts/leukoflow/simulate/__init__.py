"""Simulated cohorts with planted truth, for the demo, tests and benchmarks."""
