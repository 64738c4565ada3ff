"""The HTTP API. Each module is one router, and a thin adapter on the gate."""
