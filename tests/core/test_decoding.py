import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_lib.decoding import UnknownEncodingError, decode_text

ROSTER = "Student ID,Name,Email\n1,{},a@example.edu\n2,{},b@example.edu\n"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(exclude_categories=["C"])), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_reads_back(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ROSTER.format("Zoë Müller", "José Núñez"), "cp1252"),
        ("The café’s oven is at 200 °C – or “hot”, as the notes say.", "cp1252"),
        ("Приливы вызваны притяжением Луны и Солнца. Они повторяются дважды в сутки.", "cp1251"),
        ("Pływy są wywołane przyciąganiem Księżyca i Słońca. Powtarzają się dwa razy na dobę.", "cp1250"),
        ("La marea è causata dalla Luna, perché è più vicina. Dell’acqua, un’onda, così.", "cp1252"),
        ("Id,Name\n1,Ada\n\x1a", "ascii"),
        ("a,b\n" * 100_000 + "Zoë", "utf-8"),
    ],
    ids=range(7),
)
def test_text_as_editors_save_it_is_read(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("Олег Смирнов", "Анна Козлова"), "cp1251"),
        (("Łukasz Wąsik", "Małgorzata Żak"), "cp1250"),
        (("Ayşe Yılmaz", "Çağrı Doğan"), "cp1254"),
        (("Νίκος Παππάς", "Ελένη Δήμου"), "cp1253"),
        (("佐藤 花子", "鈴木 一郎"), "cp932"),
        (("Fügen Mansız", "Ali Erdoğan"), "cp1254"),
        (("Ivan Topić", "Ana Marić"), "cp1250"),
        (("Jānis Kalniņš", "Ilze Ozola"), "cp1257"),
        (("刘 杨 张 陈 黄", "桂英 红霞 建华 桂芳"), "gbk"),
        (("Rosalía Alcázar", "Ana Ruiz"), "mac-roman"),
        (("王小明", "李华"), "gbk"),
        (("Zoë Müller", "José Núñez"), "mac-roman"),
    ],
)
def test_names_are_right_or_refused_and_a_stated_encoding_settles_them(names, encoding):
    text = ROSTER.format(*names)
    assert decode_text(text.encode(encoding), encoding=encoding) == text
    try:
        assert decode_text(text.encode(encoding), "roster.csv") == text
    except UnknownEncodingError as error:
        assert "roster.csv" in str(error) and "encoding" in str(error)


def test_what_is_no_text_is_refused():
    with pytest.raises(UnknownEncodingError):
        decode_text(bytes(range(256)))
