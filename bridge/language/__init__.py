"""The small text models."""
