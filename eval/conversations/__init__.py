"""Is each message of a conversation taken as it was meant?"""
