from core.interfaces.cli import main

main()
