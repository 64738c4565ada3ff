"""A stored task is read back under today's locks."""

from datetime import UTC

from a2a.helpers import new_text_part
from a2a.types import Task
from google.protobuf.json_format import MessageToDict

from agents_lib.stores.threads.withholding import WITHHELD, draws_on_withheld
from core_lib.identity import Caller
from tutor_app.home import Home
from tutor_app.remote.agent_cards import MARKDOWN


def under_todays_locks(home: Home, caller: Caller, stored: Task) -> Task:
    thread = home.tutor.store.find(stored.context_id, caller)
    if not thread:
        return stored
    is_withheld, moment = home.library.withheld_since(thread.course), stored.status.timestamp.ToDatetime(UTC)
    task = Task()
    task.CopyFrom(stored)
    for said in (*task.artifacts, *task.history, task.status.message):
        if draws_on_withheld(MessageToDict(said), moment, is_withheld):
            del said.parts[:]
            said.parts.append(new_text_part(WITHHELD, MARKDOWN))
            said.metadata.fields.pop("citations", None)
    return task
