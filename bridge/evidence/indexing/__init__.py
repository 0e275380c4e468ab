"""Files -> masked chunks, their terms and their vectors, kept up to date in the background."""
