"""Constant time, and what a call leaves behind. docs/constant-time.md gives the methods."""
