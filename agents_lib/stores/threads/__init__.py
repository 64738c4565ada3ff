"""Conversations that outlive a process: who owns each, its turns, its checkpoint and its lock."""
