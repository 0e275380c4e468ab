"""One handler for each thing that the wearer can ask."""
