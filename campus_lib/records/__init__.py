"""Students, teachers, disciplines, timetable and grades, and who may read them."""
