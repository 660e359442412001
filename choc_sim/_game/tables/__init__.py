"""The rules as data: the tables of a rules file, their checks, and the paths into them."""
