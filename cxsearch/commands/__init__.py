"""The library call behind each command: options in, frozen results out."""
