"""What outlives a process: threads, traces, and notes for staff."""
