"""Turns saved results into one page, with its tables and plots also as files."""
