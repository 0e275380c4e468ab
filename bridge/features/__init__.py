"""What the wearer can do. No feature imports another: they meet only through the commands in `between.py`."""
