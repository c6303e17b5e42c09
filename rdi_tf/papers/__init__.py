"""The experiments of the two papers. Only the command line imports them."""
