"""Who is asking, what they may reach, and how much: the same for every front."""
