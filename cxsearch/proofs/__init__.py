"""A question joined with its lemmas as one query, and a finished proof as files for a referee."""
