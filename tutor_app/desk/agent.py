"""What `adk web` loads."""

from tutor_app.desk.team import build_desk
from tutor_app.home import Home

root_agent = build_desk(Home().settings)
