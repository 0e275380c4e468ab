"""Transcript -> typed command -> outcome."""
