from pyragym.cli import main

main()
