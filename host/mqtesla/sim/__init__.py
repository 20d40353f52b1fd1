"""The virtual board: Unicorn, a Cortex-M4 timing model and strict models of the peripherals."""
