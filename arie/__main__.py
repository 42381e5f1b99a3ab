from arie.cli.main import main

main()
