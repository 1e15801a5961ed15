from quase_harness.cli import main

main()
