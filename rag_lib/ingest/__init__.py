"""From a folder as it is to an index: find, read, describe, set copies aside, cut, embed and publish."""
