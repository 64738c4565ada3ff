"""Students' own work, known by the names that platforms give it when it is downloaded."""

import re

_SUBMITTED = re.compile(
    r"(^|/)([^/]*[ _-])?(submissions|autograded)(\W*\d+\)?)?(\.zip)?/"
    r"|(^|/)(submitted|student[ _-]?work)(\.zip)?/"
    r"|(^|/)feedback/[^/]+/[^/]+/[^/]+\.html$"  # nbgrader
    r"|(^|/)submission_\d+/"  # Gradescope
    r"|_\d+_assign(submission|feedback)_"  # Moodle
    r"|(^|/)(?!(lec|week|chap|slide|note|img|scan))[^\W\d_]{4,}_(late_)?\d{3,}_(question_\d+_)?\d{5,}_[^/]+$"  # Canvas
    r"|_attempt_\d{4}(-\d\d){5}"  # Blackboard
    r"|(^|/)\d+-\d+ - [^/]+ - [a-z]{3,9} \d\d?, \d{4}",  # Brightspace
    re.IGNORECASE,
)


def is_submission(path: str) -> bool:
    return bool(_SUBMITTED.search(path))
