"""Ways to find witnesses and proofs. An engine sees a search only through a `View`."""
