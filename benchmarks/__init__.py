"""Speed, measured beside the tools that a user would pick instead. See docs/speed.md."""
