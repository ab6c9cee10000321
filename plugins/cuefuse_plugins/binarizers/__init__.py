"""Turn measurements into predicates."""
