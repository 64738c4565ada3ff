"""The tutor's tools over the Model Context Protocol: the server, and a client of it for the tutor."""
