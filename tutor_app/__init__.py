"""Settings, the one place that wires things up, and the thin fronts."""
