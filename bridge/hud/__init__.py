"""Outcomes -> cards: wording, what is on screen, gestures and the answer files."""
