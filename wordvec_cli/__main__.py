from wordvec_cli.cli.main import main

main()
