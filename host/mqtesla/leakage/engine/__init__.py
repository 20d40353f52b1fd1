"""The two tracers: one on Unicorn, and a much faster one that is checked against it."""
