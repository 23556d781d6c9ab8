"""Self-checking exercises, with a variant for each student. `registry` lists them."""
