"""Clients of outside services and programs that the user configured."""
