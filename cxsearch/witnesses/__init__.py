"""Making a witness better, smaller or larger. Each result is judged again."""
