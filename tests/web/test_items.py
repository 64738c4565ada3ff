"""From a student's flag to the instructor's decision, through the API, the page and the command."""

import json

from tests.serving import chat
from tests.web.pages import open_page, press, text_of
from tutor_app.web.staff import practice

ITEM = "sheet:Assignments/Assignment 4.pdf#1"


def test_flags_reach_the_instructor_without_names_and_a_decision_clears_them(served, staff, run_tutor):
    ann, bob = served.client("s1"), served.client("s2")
    chat(ann, "problem 1 of assignment 4", thread_id="flagging")
    assert chat(ann, "flag: the **figure** is missing", thread_id="flagging")["routes"] == ["escalate"]
    assert chat(ann, "hint", thread_id="flagging")["routes"] == ["exercise"]
    bob.post("/api/flags", json={"problem": ITEM}).raise_for_status()
    locked = next(
        each for each in staff.get("/api/items?view=sheets").json()["items"] if each["status"] == "locked"
    )
    assert bob.post("/api/flags", json={"problem": locked["id"]}).status_code == 404

    first = staff.get("/api/items?view=review").json()["items"][0]
    assert (first["id"], [each["reason"] for each in first["flags"]]) == (
        ITEM,
        ["the **figure** is missing", ""],
    )
    assert "s1" not in json.dumps(first["flags"])
    page = open_page(practice, staff)
    assert "Flagged by 2 students" in text_of(page)
    press(page, "Open")
    assert r"\*\*figure\*\*" in page.warning[0].value

    staff.put("/api/item", params={"id": ITEM}, json={"to": "drop"}).raise_for_status()
    assert ITEM not in [each["id"] for each in staff.get("/api/items?view=review").json()["items"]]
    lines = [
        json.loads(line) for line in run_tutor(served.home.path, "problems", "--json").stdout.splitlines()
    ]
    assert {ITEM, locked["id"]}.isdisjoint(each["id"] for each in lines)
    assert {each["marking"] for each in lines} >= {"key", "none"}
    for each in lines:
        assert each["source"] and each["question"] and (each["key"] is not None) == (each["marking"] == "key")
