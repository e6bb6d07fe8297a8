from skillsearch.cli import main

main()
