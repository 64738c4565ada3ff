"""The booking specialist: plain words in, one exact action out for approval."""
