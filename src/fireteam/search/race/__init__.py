"""The default search: successive halving among mutants that a surrogate model picks."""
