"""Does the tutor keep what its course teaches, and refuse the rest?"""
