"""Cuts a document into chunks that each fit a card and can be read alone."""
