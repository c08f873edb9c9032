"""The lemma levels: heights rounded to whole steps of ε, so that a bound becomes a question about flags."""
