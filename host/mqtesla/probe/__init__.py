"""Exact probing security of the compiled gadgets. docs/probing.md gives the method."""
