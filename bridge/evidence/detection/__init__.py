"""Talk -> the questions and claims in it. Pure."""
