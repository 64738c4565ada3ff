"""Locks and corrections move from paths to documents. Each document stands as it stood."""

from collections import defaultdict
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import Any
from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]
REASONS = {"solution": "it holds solutions", "exam": "it is an exam"}


def upgrade() -> None:
    locks = op.create_table(
        "course_locks",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("locks", sa.JSON, nullable=False),
    )
    histories = op.create_table(
        "course_histories",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("history", sa.JSON, nullable=False),
    )
    connection, old = op.get_bind(), sa.MetaData()
    courses, files, lock_rules = (
        sa.Table(name, old, autoload_with=connection) for name in ("courses", "course_files", "lock_rules")
    )
    for course in connection.execute(courses.select()).all():
        name, entries = course.name, course.manifest["entries"]
        sources = {row.path: row.source for row in connection.execute(files.select().filter_by(course=name))}
        rules = connection.execute(lock_rules.select().filter_by(course=name).order_by(lock_rules.c.id)).all()
        documents = _documents(name, entries, sources)
        standing = {
            key: lock for key, each in documents.items() if (lock := _lock(key, each, sources, rules))
        }
        patterns = [rule.pattern for rule in rules if rule.locked and rule.pattern not in documents]
        stays = [_stay(entry, sources[entry["path"]], standing) for entry in entries]
        corrections = [_attached(correction, entries) for correction in course.corrections]
        connection.execute(
            locks.insert(), {"course": name, "locks": {"documents": standing, "patterns": patterns}}
        )
        connection.execute(histories.insert(), {"course": name, "history": stays})
        # With no fingerprint it is planned afresh when it is next opened.
        changed = {"manifest": course.manifest, "corrections": corrections, "fingerprint": ""}
        connection.execute(courses.update().filter_by(name=name), changed)
        for path, source in sources.items():
            if source["added"]:
                uploaded = {"source": source | {"outdates": None}}
                connection.execute(files.update().filter_by(course=name, path=path), uploaded)
    op.drop_table("lock_rules")


def _documents(course: str, entries: list[Json], sources: dict[str, Json]) -> dict[str, list[Json]]:
    """Each one's entries, the indexed one first, by the id that it had."""
    documents = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: bool(entry["original"])):
        source = sources[entry["path"]]
        entry["document"] = sha256(f"{course}/{entry['original'] or entry['path']}".encode()).hexdigest()[:16]
        entry["lockable"] = bool(source["reader"]) or entry["path"].lower().endswith("bank.toml")
        if entry["original"]:
            entry["key"] = source["key"]
        documents[entry["document"]].append(entry)
    return documents


def _lock(document: str, entries: list[Json], sources: dict[str, Json], rules: Any) -> Json | None:
    about, paths = entries[0]["metadata"], [entry["path"] for entry in entries]
    is_bank = paths[0].lower().endswith("bank.toml")
    applies = {
        "solution": about["is_solution"],
        "exam": any(e["metadata"]["category"] == "exam" for e in entries),
    }
    concerns = [tag for tag in REASONS if applies[tag] and not is_bank and entries[0]["status"] != "skipped"]
    for rule in reversed(rules if entries[0]["lockable"] else []):
        if rule.locked and (rule.pattern == document or any(_matches(rule.pattern, path) for path in paths)):
            return {"state": "locked", "concerns": sorted(concerns)}
        if any(rule.paths[path] or not about["is_solution"] for path in paths if path in rule.paths):
            return {
                "state": "released",
                "opens": rule.starts and f"{rule.starts.isoformat()}Z",
                "concerns": sorted(concerns),
                "released": sorted({sources[path]["key"] for path in paths}),
            }
    return (
        {"state": "guarded", "reason": REASONS[concerns[0]], "concerns": sorted(concerns)}
        if concerns
        else None
    )


def _stay(entry: Json, source: Json, locks: dict[str, Json]) -> Json:
    reading = source["reading"] or {}
    return {
        "document": entry["document"],
        "path": entry["path"],
        "key": source["key"],
        "about": reading.get("guess", entry["metadata"]),
        "signature": reading.get("signature"),
        # An upload that was filed as a copy is the newer. Under a lock or a release, the same file stands.
        "revision": int(source["added"] and entry["document"] not in locks),
    }


def _attached(correction: Json, entries: list[Json]) -> Json:
    entry = next((entry for entry in entries if correction["match"] == f"/{entry['path']}"), None)
    is_for_a_copy = "skip" in correction and entry and entry["status"] != "indexed"
    return correction | {"document": entry["document"]} if entry and not is_for_a_copy else correction


def _matches(pattern: str, path: str) -> bool:
    """As a lock matched when this was written."""
    if pattern.startswith("/"):
        return pattern[1:] == path
    pattern = normalize("NFC", pattern).replace("\\", "/").removeprefix("./").rstrip("/").casefold()
    parts = normalize("NFC", path).casefold().split("/")
    names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
