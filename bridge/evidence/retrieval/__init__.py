"""A question -> candidates -> ranked files -> the lines that answer."""
