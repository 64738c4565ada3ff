"""A front desk built with Google's Agent Development Kit: a client of `tutor serve`, over MCP and A2A."""
