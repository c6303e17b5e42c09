"""`rdi-tf study`: methods x restarts, and whether their differences are real."""
