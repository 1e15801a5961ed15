"""`harness qasrl`: the commands in `cli`, and the functions behind them in `api`."""
