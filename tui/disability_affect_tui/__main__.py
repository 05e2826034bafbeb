from disability_affect_tui.cli.main import main

main()
