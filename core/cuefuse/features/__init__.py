"""From tracks to a table: candidates, predicates and their measurements."""
