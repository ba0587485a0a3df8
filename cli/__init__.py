"""The command line: options, help and printing over `eventdb.client`. Slow imports wait until a command runs."""
