"""Each command's flags, and the call of its job. Jobs are imported late, so help is quick."""
