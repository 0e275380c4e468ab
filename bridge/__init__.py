"""The bridge between the glasses, the agents and the evidence."""

import os

# These libraries report home unless told otherwise before they load, and every way in imports this package first.
# Child processes inherit both switches, so nothing that changes more than telemetry belongs here.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
