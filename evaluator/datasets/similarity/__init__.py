"""How alike several models answer the same questions."""
