"""The claim language: one frozen tree, parsed and evaluated here, and encoded in `cxsearch.encoding`."""
