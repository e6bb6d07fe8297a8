"""Finding the skills that a text states, and the words that state them."""
