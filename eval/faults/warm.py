"""Imported once by the process that victims are forked from, so that none spends seconds on starting.

Nothing here may open a database or start a thread, which a fork would copy in a broken state.
"""

from importlib import import_module
from pkgutil import walk_packages

from eval.faults.school import embedder

for package in map(import_module, ("agents_lib", "rag_lib")):
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
for name in ("chromadb", "eval.faults.victim", "tutor_app.campus_wiring", "tutor_app.team_wiring"):
    import_module(name)
embedder().encode(["One text is embedded on this thread."])
