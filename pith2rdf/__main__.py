from pith2rdf.cli import main

if __name__ == "__main__":
    main(prog_name="pith2rdf")
