"""Skips single instructions of a signing on the virtual board, and judges what comes out."""
