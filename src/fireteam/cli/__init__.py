"""The command line. Each command has a small module that parses, calls and prints."""
