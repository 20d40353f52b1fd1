"""The benchmark: measuring rows, the statistics behind them, and their presentation."""
