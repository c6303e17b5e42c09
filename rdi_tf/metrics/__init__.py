"""Arrays in, tables out. Nothing here reads or writes a file."""
