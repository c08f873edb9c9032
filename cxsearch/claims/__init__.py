"""The claim language: one frozen tree, parsed here, evaluated here, and encoded in `cxsearch.encode`."""
