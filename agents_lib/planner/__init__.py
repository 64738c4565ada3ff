"""Study plans, what to revise next, and the date of the exam."""
