import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.text.sentences import split_sentences

PROSE = "We bake bread for forty shops across the county and deliver it before dawn each day."


def texts(text):
    return [sentence.text for sentence in split_sentences(text)]


def headings(text):
    return [sentence.text for sentence in split_sentences(text) if sentence.is_heading]


@pytest.mark.parametrize(
    "text",
    [
        "Use tools, e.g. Node.js, ASP.NET and .NET 3.5 daily.",
        "A B.Sc. Physics or Ph.D. in the U.S. Navy (incl. Excel).",
        "Report to Dr. Lee at Acme Pte. Ltd. on weekdays",
        "3.5 years of C++ - or more",
        "e.g. welding",
        ".NET developer",
        "3D printing",
        "Øvelse",
        "You will look after the accounts of our largest\r\n"
        "customers and keep their records in\r\nExcel.",
    ],
)
def test_one_sentence_stays_whole(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Know R. Use C. Love Node.js. Why? Go!",
            ["Know R.", "Use C.", "Love Node.js.", "Why?", "Go!"],
        ),
        ("Lead the team.You will cook.", ["Lead the team.", "You will cook."]),
        (
            "- Cook\r\n2) Clean\n(a) Pack\n✅ Sell\n1️⃣ Drive\n👩‍🍳 Bake",
            ["Cook", "Clean", "Pack", "Sell", "Drive", "Bake"],
        ),
        ("Cook • Clean ● Pack · Sell", ["Cook", "Clean", "Pack", "Sell"]),
        ("Duties: - Cook - Clean", ["Duties", "Cook", "Clean"]),
        ("负责烹饪。管理厨房。", ["负责烹饪。", "管理厨房。"]),
        (" \n---\n", []),
    ],
)
def test_sentences_and_items_are_split(text, sentences):
    assert texts(text) == sentences


def test_each_sentence_carries_its_heading():
    text = "Hello.\nRequirements\n- Drive\nOur treats:\n- Gym\n- Lunch: free"
    assert [(s.text, s.heading, s.is_heading) for s in split_sentences(text)] == [
        ("Hello.", "", False),
        ("Requirements", "Requirements", True),
        ("Drive", "Requirements", False),
        ("Our treats", "Our treats", True),
        ("Gym", "Our treats", False),
        ("Lunch: free", "Our treats", False),
    ]


def test_an_inline_lead_heads_only_its_sentence():
    assert [s.heading for s in split_sentences("Benefits: dental, gym\nYou cook.")] == [
        "Benefits",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"The Bakery\n{PROSE}", ["The Bakery"]),
        ("Daily tasks\n• Bake", ["Daily tasks"]),
        ("DAILY TASKS\nBake\nClean", ["DAILY TASKS"]),
        ("Requirements\nSQL\nExcel\nWhat we offer\nGym", ["Requirements", "What we offer"]),
        ("Python\nSQL\nExcel", []),
        ("MATLAB\nPython\nPOWER BI\nExcel", []),
        (f"Python\nSQL\nExcel\n{PROSE}", []),
        (f"Benefits\nFree lunch\n{PROSE}", ["Benefits"]),
        (f"Benefits\nA gym.\nTraining and support within the role\n{PROSE}", ["Benefits"]),
        ("Requirements:", []),
        ("FORKLIFT DRIVER", []),
    ],
)
def test_headings(text, expected):
    assert headings(text) == expected


def test_unpunctuated_text_is_cut_into_overlapping_windows():
    words = [f"w{number}" for number in range(500)]
    windows = [window.split() for window in texts(" ".join(words))]
    assert max(map(len, windows)) == 60
    for at in range(len(words) - 3):
        assert any(set(words[at : at + 4]) <= set(window) for window in windows)


def test_a_script_without_spaces_is_cut_by_length():
    sentences = split_sentences("厨" * 1000)
    assert [(s.start, s.end) for s in sentences] == [(0, 400), (360, 760), (720, 1000)]


WORDS = ["Zürich", "cafe\u0301", "SQL", "Benefits", "厨" * 150, "word " * 40]
MARKS = [" ", ". ", ": ", "\r\n", "\n\n", "\n- ", " • ", "🚀", "\ud800", "。", " - ", "\xa0"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS + MARKS) | st.text(max_size=3), max_size=30).map("".join))
def test_offsets_point_at_the_text(text):
    sentences = split_sentences(text)
    assert all(text[s.start : s.end] == s.text == s.text.strip() != "" for s in sentences)
    assert [s.start for s in sentences] == sorted({s.start for s in sentences})


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS + MARKS), max_size=30).map("".join))
def test_no_word_is_lost(text):
    covered = {at for s in split_sentences(text) for at in range(s.start, s.end)}
    assert all(at in covered for at, character in enumerate(text) if character.isalnum())
