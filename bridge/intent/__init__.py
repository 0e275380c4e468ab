"""Words to a typed command: templates, spoken names, and what is only noise. It is pure, and knows no feature."""
