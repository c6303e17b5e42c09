"""The `rdi-tf` command. It parses arguments and calls the library."""
