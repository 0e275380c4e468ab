"""Words -> a typed command: phrases, spoken names, and what is only noise. Pure."""
