"""Reading files as people save them, saying what is wrong in them, and writing safely."""
