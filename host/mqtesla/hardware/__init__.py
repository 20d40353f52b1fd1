"""A physical board: its debug probe and its serial port."""
