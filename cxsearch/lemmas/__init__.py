"""The shortcuts of a proof, each a named lemma with a hypothesis. docs/lemmas.md has their arguments."""
