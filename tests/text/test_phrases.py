import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.text.phrases import split_phrases


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        (
            "Experience with Python, SQL and stakeholder management",
            ["Python", "SQL", "stakeholder management"],
        ),
        ("Strong knowledge of C++, C# or .NET.", ["C++", "C#", ".NET"]),
        ("R&D, CI/CD & TCP/IP", ["R&D", "CI/CD", "TCP/IP"]),
        ("Our stack: ASP.NET/TypeScript/Go.", ["Our stack", "ASP.NET", "TypeScript", "Go"]),
        (
            "C/C++, C#/.NET, HTML/CSS, Python/R",
            ["C", "C++", "C#", ".NET", "HTML", "CSS", "Python", "R"],
        ),
        ("A/B testing, PL/SQL; UI/UX", ["A/B testing", "PL/SQL", "UI/UX"]),
        ("HTML and CSS ( LESS SCSS ) .", ["HTML", "CSS", "LESS SCSS"]),
        ("Tools such as Git (e.g. GitLab), etc.", ["Tools", "Git", "GitLab"]),
        ("Trades including but not limited to welding", ["Trades", "welding"]),
        ("You will be able to plan and/or cook", ["plan", "cook"]),
        ("At least 3+ years of hands-on experience in payroll is a plus.", ["payroll"]),
        (
            "User experience design, knowledge management",
            ["User experience design", "knowledge management"],
        ),
        ("Good Manufacturing Practice", ["Good Manufacturing Practice"]),
        ("Lift 1,000 kg at 9:30", ["Lift 1,000 kg at 9:30"]),
        ("See https://example.com/jobs/cook", ["See https://example.com/jobs/cook"]),
        ("🚀 “cafe\u0301”, drag-and-drop 🚀", ["cafe\u0301", "drag-and-drop"]),
        ("and", ["and"]),
        ("( ... )", []),
    ],
)
def test_phrases(sentence, phrases):
    assert [sentence[start:end] for start, end in split_phrases(sentence)] == phrases


PIECES = st.sampled_from([" and ", ", ", "/", "(", "you will ", " required", "C++", "🚀", "\r\n"])


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES | st.text(max_size=4), max_size=15).map("".join))
def test_spans_are_ordered_and_trimmed_and_one_is_always_found(sentence):
    spans = split_phrases(sentence)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert bool(spans) == any(map(str.isalnum, sentence))
    assert all(sentence[start:end] == sentence[start:end].strip() != "" for start, end in spans)
