"""Course files -> pages -> metadata -> chunks -> index -> retrieval -> probe_topic."""

import os

# These are read on import, so they are set before any module here imports its dependencies.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
