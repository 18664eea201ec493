from unrender.cli import main

main(prog_name="unrender")
