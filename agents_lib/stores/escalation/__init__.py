"""What only staff can settle: notes for them, their answers, and the answers that they pin."""
