"""One reader for each layout of coreference data."""
