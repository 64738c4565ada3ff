"""Mock exams from released past papers and the bank, marked at the end, with a report by topic."""
