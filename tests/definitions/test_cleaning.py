import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.definitions.cleaning import clean
from skillsearch.definitions.prompts import EXAMPLE

SOUND = "A language for querying relational databases."


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here's a concise definition: {SOUND}",
        f'Here is a definition of "SQL" and its uses:\n\n{SOUND}\n\nIn this definition, we see.',
        f"Okay, here’s a definition of SQL in under fifty words.\n\n{SOUND}",
        f"## SQL\n\n**Definition:** {SOUND} (6 words)",
        f"**SQL**\n{SOUND}",
        f'"{SOUND}"',
        f"- {SOUND}",
        f"{SOUND} Would you like another? I hope this helps! Let me know.",
        f"{SOUND} {SOUND} {SOUND}",
        f"<think>The user wants SQL defined. Be brief.</think>\n{SOUND}",
        "A *language* for `querying` relational\x00 databases.<|im_end|>",
        f"{SOUND}\n\nIts uses include:\n1. Reports for managers.\n2. Storage of records.",
    ],
)
def test_the_definition_is_rescued_from_what_surrounds_it(reply):
    assert clean(reply, "SQL", cut_off=False) == (SOUND, "cleaned")


@pytest.mark.parametrize(
    "reply",
    [
        "C# and .NET, used with A* search, e.g. Unity games. I/O is part of it.",
        '"SQL" is a language for databases such as "PostgreSQL".',
        "SQL: a language for querying databases.",
        "Identifies risks. Okays budgets. Lets flats to tenants.",
    ],
)
def test_a_sound_reply_is_left_alone(reply):
    assert clean(reply, "SQL", cut_off=False) == (reply, "sound")


def test_the_full_stop_that_ended_generation_is_put_back():
    assert clean(SOUND[:-1], "SQL", cut_off=False) == (SOUND, "sound")


def test_whole_sentences_before_a_cut_off_are_kept():
    reply = f"{SOUND} It is used in many systems, e.g. Postgres and"
    assert clean(reply, "SQL", cut_off=True) == (SOUND, "cleaned")


@pytest.mark.parametrize(
    ("reply", "cut_off", "verdict"),
    [
        (" \n", False, "empty"),
        ("A language for querying relational databases, and", True, "cut off"),
        ("<think>The user wants a definition of SQL. Let us see.", True, "cut off"),
        ("I'm sorry, I can't define that. Please give me more context.", False, "chatty"),
        ("Here is a concise definition of the skill that you asked for:", False, "chatty"),
        ("The skills are:\n- Coaching and guidance\n- Project management", False, "chatty"),
        ("SQL.", False, "chatty"),
        (EXAMPLE, False, "chatty"),
    ],
)
def test_a_reply_without_a_definition_is_rejected(reply, cut_off, verdict):
    assert clean(reply, "SQL", cut_off=cut_off) == ("", verdict)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*'\n\x1b\0 "*-:.#', "Here is ", SOUND]) | st.text()), st.booleans()
)
def test_any_reply_gives_at_most_one_line_without_controls(parts, cut_off):
    text = clean("".join(parts), "SQL", cut_off=cut_off).text
    assert text == text.strip()
    assert all(character >= " " for character in text)
