"""Question -> verified passages from the wearer's own repositories and notes."""
