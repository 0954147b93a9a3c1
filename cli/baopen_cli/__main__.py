from baopen_cli.main import main

main()
