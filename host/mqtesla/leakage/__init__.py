"""Fixed-against-random tests of the compiled Cortex-M4 code, on emulated traces."""
