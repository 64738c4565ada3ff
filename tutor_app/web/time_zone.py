"""Showing times on the clock of the visitor's own device."""

from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import streamlit as st

from campus_lib.times import find_zone
from core_lib.markup import escape
from tutor_app.web.client import Api, ApiError, Json
from tutor_app.web.visit import Visit, acting_at_once, announce


def adopt_device_zone(api: Api, me: Json) -> Json:
    """For a student who has no zone on record. A teacher's decides how their slots are read, so they choose."""
    if me["role"] == "student" and not me["own_time_zone"] and (device := _other_zone(me)):
        with suppress(ApiError):
            me = me | api.send("PUT", "me/time-zone", {"time_zone": device.key})
    return me


def show_zone(visit: Visit, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f"Times are in {escape(visit.me['time_zone'])}.", width="content")
        if device := _other_zone(visit.me):
            st.button(
                f"Use {escape(device.key)}",
                key=f"zone-{key}",
                size="small",
                on_click=_use,
                args=[visit, device],
            )


def _other_zone(me: Json) -> ZoneInfo | None:
    """The device's, if its clock differs from the one in use at any season."""
    device, in_use = find_zone(st.context.timezone or ""), ZoneInfo(me["time_zone"])
    seasons = (datetime.now(in_use) + timedelta(days=days) for days in range(0, 365, 90))
    differs = device and any(at.astimezone(device).utcoffset() != at.utcoffset() for at in seasons)
    return device if differs else None


def _use(visit: Visit, zone: ZoneInfo) -> None:
    with acting_at_once():
        visit.api.send("PUT", "me/time-zone", {"time_zone": zone.key})
        announce(f"Times are now in {zone.key}.")
