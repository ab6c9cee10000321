from cuefuse.cli.main import main

main()
