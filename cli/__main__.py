from eventdb.cli.main import main

main()
