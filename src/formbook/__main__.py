from formbook.cli.app import main

main()
