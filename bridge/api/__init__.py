"""The HTTP door. Routes check and translate; they decide nothing."""
