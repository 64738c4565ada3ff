from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from agents_lib.practice.marking import mark
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.imported import read_any_bank
from agents_lib.practice.problems.selection import Scope
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student
from tests.rag.exports import zipped
from tutor_app.cli.bank import app

GIFT = r"""// Birds
$CATEGORY: $course$/top/Flight

::Lift:: Which force holds a gull up? {=lift#Yes ~drag#No ~weight ####Think of a zeppelin.}

A swift {~never =often} sleeps in flight.

::Owl:: Owls migrate in flocks. {FALSE#No#Yes}

::Route:: What is a migration route called? {=flyway =%100%fly way =%50%path =fly*}

::Loading:: What is 18/0.5? {#36:0.5}

::Span:: Give a heron's span in metres. {#1.5..2}

::Fliers:: Which can fly? {~%50%gull ~%50%swift ~%-100%emu}

::Homes:: Match each bird with its home. {=gull -> coast =owl -> wood = -> moon}

::Sets:: [html]<p>Is \{1\} \= x<sup>2</sup> << 2 >> a ratio 1\:2?</p> {T}

::Essay:: Describe flight. {}

::Picture:: [html]Name it. <img src\="a.png"> {=wren}

Just a remark.
"""
MOODLE = """<?xml version="1.0" encoding="UTF-8"?>
<quiz><!-- question: 0 -->
<question type="category"><category><text>$course$/top/Flight</text></category></question>
<question type="multichoice"><name><text>Lift</text></name>
 <questiontext format="html"><text><![CDATA[<p>Which force holds a gull up?</p>]]></text></questiontext>
 <generalfeedback format="html"><text>Think of a zeppelin.</text></generalfeedback><single>true</single>
 <answer fraction="100"><text>lift</text><feedback><text>Yes</text></feedback></answer>
 <answer fraction="50"><text>drag</text></answer><answer fraction="0"><text>weight</text></answer></question>
<question type="truefalse"><questiontext><text>Owls migrate in flocks.</text></questiontext>
 <answer fraction="0"><text>true</text></answer><answer fraction="100"><text>false</text></answer></question>
<question type="numerical"><questiontext><text>What is the loading?</text></questiontext>
 <answer fraction="100"><text>36</text><tolerance>0.5</tolerance></answer>
 <answer fraction="0"><text>*</text></answer><unitgradingtype>0</unitgradingtype>
 <units><unit><multiplier>1</multiplier><unit_name>Pa</unit_name></unit></units></question>
<question type="matching"><questiontext><text>Match each bird with its home.</text></questiontext>
 <subquestion format="html"><text>gull</text><answer><text>coast</text></answer></subquestion>
 <subquestion format="html"><text></text><answer><text>moon</text></answer></subquestion></question>
<question type="shortanswer"><questiontext><text>Cobalt's symbol?</text></questiontext><usecase>1</usecase>
 <answer fraction="100"><text>Co</text></answer></question>
<question type="ddwtos"><name><text>Drag</text></name></question>
</quiz>"""


def version(number, status, answer):
    return f"""<question_versions><version>{number}</version><status>{status}</status><questions>
    <question id="{number}"><parent>0</parent><name>Loading</name><qtype>numerical</qtype>
    <questiontext>&lt;p&gt;What is the loading?&lt;/p&gt;</questiontext><questiontextformat>1</questiontextformat>
    <plugin_qtype_numerical_question><answers><answer id="7"><answertext>{answer}</answertext>
    <fraction>1.0000000</fraction></answer></answers><numerical_records><numerical_record><answer>7</answer>
    <tolerance>0.5</tolerance></numerical_record></numerical_records></plugin_qtype_numerical_question>
    </question></questions></question_versions>"""


BACKUP = f"""<question_categories><question_category><name>Flight</name><question_bank_entries>
<question_bank_entry><question_version>{version(9, "ready", 9)}{version(10, "ready", 36)}{version(11, "draft", 1)}
</question_version></question_bank_entry>
<question_bank_entry><question_version>{version(1, "hidden", 2)}</question_version></question_bank_entry>
</question_bank_entries></question_category></question_categories>"""


def material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def lid(name, *options, cardinality="Single"):
    labels = "".join(f'<response_label ident="{each}">{material(each)}</response_label>' for each in options)
    named = material(name) * (name != "r")
    inside = f"{named}<render_choice>{labels}</render_choice>"
    return f'<response_lid ident="{name}" rcardinality="{cardinality}">{inside}</response_lid>'


def equal(value, name="r"):
    return f'<varequal respident="{name}">{value}</varequal>'


def item(kind, stem, response, *conditions, action="Set"):
    rules = "".join(
        f'<respcondition><conditionvar>{each}</conditionvar><setvar action="{action}">100</setvar></respcondition>'
        for each in conditions
    )
    return f"""<item title="{kind}"><itemmetadata><qtimetadata><qtimetadatafield>
    <fieldlabel>question_type</fieldlabel><fieldentry>{kind}_question</fieldentry></qtimetadatafield></qtimetadata>
    </itemmetadata><presentation>{material(stem)}{response}</presentation><resprocessing>
    <respcondition><conditionvar>{equal("drag")}</conditionvar><displayfeedback/></respcondition>{rules}
    </resprocessing></item>"""


BLANK = '<response_str ident="r"><render_fib fibtype="{}"/></response_str>'
ITEMS = [
    item("multiple_choice", "<p>Which force holds a gull up?</p>", lid("r", "drag", "lift"), equal("lift")),
    item(
        "multiple_answers",
        "Which can fly?",
        lid("r", "gull", "emu", "swift", cardinality="Multiple"),
        f"<and>{equal('gull')}<not>{equal('emu')}</not>{equal('swift')}</and>",
    ),
    item(
        "short_answer",
        "What is a migration route called?",
        BLANK.format("String"),
        equal("flyway") + equal("corridor"),
    ),
    item(
        "numerical",
        "What is the loading?",
        BLANK.format("Decimal"),
        f'<or>{equal(36)}<and><vargte respident="r">35.5</vargte><varlte respident="r">36.5</varlte></and></or>',
    ),
    item(
        "fill_in_multiple_blanks",
        "A [bird] has [part].",
        lid("bird", "gull", "tern") + lid("part", "wings"),
        equal("gull", "bird"),
        equal("wings", "part"),
        action="Add",
    ),
    item(
        "short_answer",
        'Find <img class="equation_image" data-equation-content="2^3" alt="LaTeX: 2^3">.',
        BLANK.format("String"),
        equal(8),
    ),
    item("essay", "Describe flight.", BLANK.format("String")),
]
QTI = f"""<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"><assessment title="Flight">
<section>{"".join(ITEMS)}</section></assessment></questestinterop>"""
QTI2 = """<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" title="Lift">
<responseDeclaration identifier="R" cardinality="single"><correctResponse><value>b</value></correctResponse>
</responseDeclaration><itemBody><rubricBlock view="scorer">zeppelin</rubricBlock>
<choiceInteraction responseIdentifier="R"><prompt>Which force holds a gull up?</prompt>
<simpleChoice identifier="a">drag</simpleChoice>
<simpleChoice identifier="b">lift<feedbackInline>Right, zeppelin</feedbackInline></simpleChoice>
</choiceInteraction></itemBody></assessmentItem>"""
FILES = {
    "unit 1.txt": GIFT,
    "moodle.xml": MOODLE,
    "questions.xml": BACKUP,
    "a.xml.qti": QTI,
    "item.xml": QTI2,
}


def bank(name):
    return read_any_bank(name, FILES[name].encode())


def verdict(name, words, answer):
    [problem] = [each.filled({}) for each in bank(name).templates if words in each.question]
    marks = [mark(key, answer, problem.options, problem.question) for key in (problem.key, *problem.also)]
    return min((each.verdict for each in marks), key=("correct", "incorrect", "unsure").index)


@pytest.mark.parametrize(
    ("name", "words", "right", "wrong"),
    [
        ("unit 1.txt", "holds a gull", "lift", "drag"),
        ("unit 1.txt", "A swift _____ sleeps", "often", "never"),
        ("unit 1.txt", "Owls", "false", "true"),
        ("unit 1.txt", "route", "Flyway", "not flyway"),
        ("unit 1.txt", "18/0.5", "73/2", "36.6"),
        ("unit 1.txt", "span", "1.5", "2.1"),
        ("unit 1.txt", "“owl”", "wood", "moon"),
        ("unit 1.txt", "<< 2 >> a ratio 1:2", "true", "false"),
        ("moodle.xml", "holds a gull", "lift", "drag"),
        ("moodle.xml", "Owls", "false", "true"),
        ("moodle.xml", "loading", "36.4 Pa", "37"),
        ("moodle.xml", "“gull”", "coast", "moon"),
        ("questions.xml", "loading", "36.5", "9"),
        ("a.xml.qti", "holds a gull", "lift", "drag"),
        ("a.xml.qti", "route", "corridor", "not flyway"),
        ("a.xml.qti", "loading", "35.5", "35"),
        ("a.xml.qti", "A _____ has", "tern", "not gull"),
        ("a.xml.qti", "$2^3$", "8", "6"),
        ("item.xml", "holds a gull", "lift", "drag"),
    ],
)
def test_a_question_marks_as_its_platform_would(name, words, right, wrong):
    assert (verdict(name, words, right), verdict(name, words, wrong)) == ("correct", "incorrect")


@pytest.mark.parametrize("name", ["unit 1.txt", "a.xml.qti"])
def test_all_the_right_options_are_needed_where_there_are_several(name):
    [question] = [each.question for each in bank(name).templates if "can fly" in each.question]
    gull, swift, emu = (question.split(f") {bird}")[0][-1].lower() for bird in ("gull", "swift", "emu"))
    answers = (f"{swift} and {gull}", gull + swift, gull, f"{gull}, {emu}")
    assert [verdict(name, "can fly", each) for each in answers] == ["correct"] * 2 + ["incorrect"] * 2


@pytest.mark.parametrize(
    ("name", "counts"), list(zip(FILES, [(10, 3), (4, 2), (1, 0), (7, 1), (1, 0)], strict=True))
)
def test_each_question_is_set_or_listed_and_shows_no_feedback(name, counts):
    read = bank(name)
    assert (len(read.templates), len(read.left_out), read.faults) == (*counts, [])
    assert not any(MARKER_WORD in f"{each.question}{each.options}" for each in read.templates)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_alike_however_it_was_saved(name, encoding):
    text = FILES[name].replace("gull up", "gull up, à la café")
    saved = f"\n{text}".replace("\n", "\r\n").encode(encoding)
    assert read_any_bank(name, saved) == read_any_bank(name, text.encode())


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(FILES)),
    st.integers(0, 3000),
    st.integers(0, 30),
    st.sampled_from(["", *"{}=~#%:.\n<"]),
)
def test_a_damaged_file_is_reported_and_never_crashes(name, start, length, put):
    damaged = FILES[name][:start] + put + FILES[name][start + length :]
    read = read_any_bank(name, damaged.encode())
    assert all(each.key for each in read.templates)


@pytest.mark.parametrize("name", ["unit 1.txt", "moodle.xml"])
def test_a_file_is_set_only_once_released_and_is_never_searched(make_library, tmp_path, name):
    library = make_library({"Lecture 1.md": BIRDS["Lecture 2 - Migration.md"], name: FILES[name]})

    def offered():
        return [
            each for each in catalogue_of(library, None).offered(Scope(), (), "") if each.origin == "bank"
        ]

    assert not offered()
    library.release(name)
    assert len(offered()) == len(bank(name).templates)
    assert {hit.document.path for hit in library.course().search("zeppelin gull lift")} <= {"Lecture 1.md"}
    assert [each.path for each in library.course().documents()] == ["Lecture 1.md"]
    student = Student(library, tmp_path)
    assert MARKER_WORD not in student.asks("a problem").model_dump_json()
    assert student.answers(f"my answer is {student.key()}").verdict == "correct"
    library.add(name, FILES[name].replace("gull", "tern").encode())
    assert not offered()


def test_an_upload_is_withheld_and_a_question_in_two_files_is_set_once(make_library):
    library = make_library({"Lecture 1.md": BIRDS["Lecture 2 - Migration.md"], "one.xml": QTI2})
    library.add("two.xml", QTI2.replace('title="Lift"', 'title="Again"').encode())
    assert library.course().banks() == {}
    library.release("*.xml")
    assert len(library.course().banks()) == 2
    offered = catalogue_of(library, None).offered(Scope(), (), "")
    assert sum(problem.origin == "bank" for problem in offered) == 1


@pytest.mark.parametrize("is_before_moodle_4", [False, True])
def test_releasing_one_quiz_of_a_backup_opens_no_other_question(make_library, is_before_moodle_4):
    def entry(number):
        own = version(number, "ready", number).replace("the loading", f"loading {number}")
        if is_before_moodle_4:
            return own.partition("<questions>")[2].partition("</questions>")[0]
        return f'<question_bank_entry id="{number}"><question_version>{own}</question_version></question_bank_entry>'

    holder, named = (
        ("questions", "questionid")
        if is_before_moodle_4
        else ("question_bank_entries", "questionbankentryid")
    )
    files, listed = {}, ""
    for number, name in ((1, "Warm-up"), (2, "Final")):
        listed += f"<activity><modulename>quiz</modulename><directory>{number}</directory></activity>"
        files[f"{number}/quiz.xml"] = (
            f"<activity><quiz><name>{name}</name><question_instances><question_instance>"
            f"<{named}>{number}</{named}></question_instance></question_instances></quiz></activity>"
        )
    files["moodle_backup.xml"] = (
        f"<a><information><contents><activities>{listed}</activities></contents></information></a>"
    )
    files["questions.xml"] = (
        f"<question_categories><question_category><name>Pool</name><{holder}>"
        f"{''.join(map(entry, (1, 2, 3)))}</{holder}></question_category></question_categories>"
    )
    library = make_library({"Lecture 1.md": BIRDS["Lecture 2 - Migration.md"]})
    library.add("birds.mbz", zipped(files), "course")

    def asked():
        banks = library.course().banks().items()
        return sorted(each.question for bank in banks for each in read_any_bank(*bank).templates)

    assert asked() == []
    library.release("*Warm-up.xml")
    assert asked() == ["What is loading 1?"]
    library.release("*Pool.xml")
    assert asked() == ["What is loading 1?", "What is loading 3?"]


def test_the_command_lists_what_is_left_out(tmp_path):
    (tmp_path / "unit.gift").write_text(GIFT)
    result = CliRunner().invoke(app, [str(tmp_path / "unit.gift")])
    assert result.exit_code == 0 and all(
        word in result.stdout for word in ("Essay", "Picture", "10 problems")
    )
