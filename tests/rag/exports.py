"""Archives and learning platforms' exports, made for a test."""

import json
import tarfile
from hashlib import sha1
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from tests.rag.files import GLACIERS, MARKER, TIDES, VOLCANOES, pdf

STUDENTS_WORDS = "wombatine"
CANVAS = 'xmlns="http://canvas.instructure.com/xsd/cccv1p0"'
QTI = f'<questestinterop><assessment title="Check-up"><item>{MARKER}</item></assessment></questestinterop>'
MAY = 1_809_129_600  # The first of May 2027, in UTC.


def zipped(files):
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return stream.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(stream := BytesIO()), mode="w:gz") as archive:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            archive.addfile(entry, BytesIO(data))
    return stream.getvalue()


def canvas_page(body, state="active", **more):
    tags = "".join(f'<meta name="{k}" content="{v}"/>' for k, v in {"workflow_state": state, **more}.items())
    return f"<html><head>{tags}</head><body><p>{body}</p></body></html>"


def cartridge():
    """Everything that has the marker is closed to students on the first of March 2027."""
    content = {
        "ice": ("web_resources/a b.pdf", pdf(GLACIERS)),
        "sea": ("wiki_content/sea.html", canvas_page(TIDES)),
        "draft": ("wiki_content/draft.html", canvas_page(f"Eels {MARKER}", "unpublished")),
        "timed": ("wiki_content/timed.html", canvas_page(f"Owls {MARKER}", unlock_at="2027-05-01T00:00:00")),
        "locked": ("web_resources/one.txt", f"Crabs {MARKER}"),
        "over": ("web_resources/two.txt", f"Gulls {MARKER}"),
        "filed": ("web_resources/back room/three.txt", f"Seals {MARKER}"),
        "later": ("web_resources/four.txt", f"Kelp {MARKER}"),
        "unready": ("web_resources/five.txt", f"Sand {MARKER}"),
        "unseen": ("web_resources/six.txt", f"Reefs {MARKER}"),
    }
    resources = "".join(
        f'<resource identifier="{name}" type="webcontent"><file href="{path.replace(" ", "%20")}"/></resource>'
        for name, (path, _) in content.items()
    )
    return dict(content.values()) | {
        "imsmanifest.xml": f"""<manifest xmlns="http://www.imsglobal.org/xsd/imsccv1p3/imscp_v1p1">
            <organizations><organization><item identifier="all"><item identifier="m1"><title>Start</title>
              <item identifierref="sea"><title>Lecture 1: Tides</title></item>
              <item identifierref="ice"><title>Lecture 2: Glaciers</title></item>
              <item identifierref="task"><title>Lava report</title></item>
              <item identifierref="unseen" isvisible="false"><title>Reefs</title></item>
            </item></item></organization></organizations>
            <resources>{resources}
              <resource identifier="task" type="assignment_xmlv1p0"><file href="t/assignment.xml"/></resource>
              <resource identifier="next" type="associatedcontent/imscc_xmlv1p1/learning-application-resource"
                href="n/next.html"><file href="n/assignment_settings.xml"/></resource>
              <resource identifier="q" type="imsqti_xmlv1p2/imscc_xmlv1p1/assessment"><file href="q/a.xml"/></resource>
              <resource identifier="chat" type="imsdt_xmlv1p1"><file href="chat.xml"/></resource>
              <resource identifier="guide" type="webcontent"><file href="seven.txt"/><metadata>
                <intendedEndUserRole><value>Instructor</value></intendedEndUserRole></metadata></resource>
            </resources></manifest>""",
        "t/assignment.xml": f"<assignment><title>Lava report</title><text>{VOLCANOES}</text></assignment>",
        "n/next.html": f"<p>Dunes {MARKER}</p>",
        "n/assignment_settings.xml": f"<assignment {CANVAS}><workflow_state>unpublished</workflow_state></assignment>",
        "q/a.xml": QTI,
        "chat.xml": f"<topic><title>Help</title><text>{STUDENTS_WORDS}</text></topic>",
        "seven.txt": f"Cliffs {MARKER}",
        "course_settings/canvas_export.txt": "A joke that Canvas puts in every export.",
        "course_settings/files_meta.xml": f"""<fileMeta {CANVAS}>
            <folders><folder path="back room"><hidden>true</hidden></folder></folders>
            <files><file identifier="locked"><locked>true</locked></file>
              <file identifier="over"><lock_at>2027-02-01T00:00:00</lock_at></file></files></fileMeta>""",
        "course_settings/module_meta.xml": f"""<modules {CANVAS}>
            <module><workflow_state>active</workflow_state><unlock_at>2027-05-01T00:00:00</unlock_at>
              <items><item><identifierref>later</identifierref></item></items></module>
            <module><workflow_state>unpublished</workflow_state>
              <items><item><identifierref>unready</identifierref></item></items></module></modules>""",
    }


MOODLE_QUESTION = f'<question id="1">{MARKER}</question>'


def moodle_backup():
    """As the cartridge, with students' work in it too."""
    dated = json.dumps({"op": "&", "c": [{"type": "date", "d": ">=", "t": MAY}]})
    grouped = json.dumps({"op": "&", "c": [{"type": "group", "id": 4}]})
    chapters = "".join(
        f'<chapter id="{n}"><title>Part {n}</title><content>{words}</content><hidden>{n}</hidden></chapter>'
        for n, words in enumerate([VOLCANOES, f"Ash {MARKER}"])
    )
    activities = [
        (1, "page", "Lecture 1: Tides", f"<content>{escape(f'<p>{TIDES}</p>')}</content>", ""),
        (1, "resource", "Lecture 2: Glaciers", "", ""),
        (1, "book", "Fire", f"<chapters>{chapters}</chapters>", ""),
        (1, "page", "Eels", f"<content>{MARKER}</content>", "<visible>0</visible>"),
        (1, "page", "Owls", f"<content>{MARKER}</content>", f"<availability>{escape(dated)}</availability>"),
        (
            1,
            "page",
            "Owls",
            f"<content>Red {MARKER}</content>",
            f"<availability>{escape(grouped)}</availability>",
        ),
        (2, "page", "Crabs", f"<content>{MARKER}</content>", ""),
        (2, "subsection", "Inner", "", ""),
        (3, "page", "Seals", f"<content>{MARKER}</content>", ""),
        (1, "quiz", "Check-up", f"<intro>{MARKER}</intro><attempts>{STUDENTS_WORDS}</attempts>", ""),
        (1, "forum", "Chat", f"<intro>Be kind.</intro><discussions>{STUDENTS_WORDS}</discussions>", ""),
        (
            1,
            "assign",
            "Report",
            f"<intro>Describe a beach.</intro><submissions>{STUDENTS_WORDS}</submissions>",
            "",
        ),
    ]
    files = {
        "questions.xml": "<question_categories><question_category><name>Pool</name>"
        f"<questions>{MOODLE_QUESTION}</questions></question_category></question_categories>"
    }
    listed = attached = ""
    for n, (section, kind, name, body, module) in enumerate(activities):
        folder = f"activities/{kind}_{n}"
        listed += f"<activity><sectionid>{section}</sectionid><modulename>{kind}</modulename>"
        listed += f"<directory>{folder}</directory></activity>"
        files[f"{folder}/module.xml"] = f"<module>{module}</module>"
        files[f"{folder}/{kind}.xml"] = (
            f'<activity id="{n}" contextid="{n}"><{kind}><name>{name}</name>{body}</{kind}></activity>'
        )
    for context, component, area, name, data in [
        (1, "mod_resource", "content", "ice.pdf", pdf(GLACIERS)),
        (10, "mod_forum", "attachment", "mine.txt", STUDENTS_WORDS.encode()),
        (11, "assignsubmission_file", "submission_files", "essay.txt", f"My {STUDENTS_WORDS}".encode()),
    ]:
        key = sha1(data).hexdigest()
        files[f"files/{key[:2]}/{key}"] = data
        attached += (
            f"<file><contenthash>{key}</contenthash><contextid>{context}</contextid><component>{component}"
            f"</component><filearea>{area}</filearea><filepath>/</filepath><filename>{name}</filename></file>"
        )
    return files | {
        "moodle_backup.xml": f"<moodle_backup><information><contents><activities>{listed}</activities>"
        "</contents></information></moodle_backup>",
        "files.xml": f"<files>{attached}</files>",
        "users.xml": f"<users>{STUDENTS_WORDS}</users>",
        "sections/section_1/section.xml": "<section><name>Earth</name><visible>1</visible></section>",
        "sections/section_2/section.xml": "<section><name>Shore</name><visible>0</visible></section>",
        "sections/section_3/section.xml": "<section><name>Inner</name><visible>1</visible>"
        "<component>mod_subsection</component><itemid>7</itemid></section>",
    }
