"""One request, from words to outcome. It knows no feature."""
