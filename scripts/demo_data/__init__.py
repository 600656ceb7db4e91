"""Writes the synthetic demo benchmarks of public-data/. Run scripts/make-demos."""
