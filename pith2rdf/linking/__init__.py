"""Which references name the same work. linker.py has the steps, and schema.sql the tables between them."""
