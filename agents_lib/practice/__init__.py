"""Problems, exams, marking and progress, which share one model of a question."""
