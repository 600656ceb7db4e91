"""Times voxtally beside its peers. Start it with scripts/benchmarks/run."""
