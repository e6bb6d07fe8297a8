import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.text.markup import plain_text

PAGE = "<h2>Needs</h2><ul>\n <li>R&amp;D</li>\n <li><p>PHP&nbsp;<b>8</b></p></li><li></li></ul>End"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  One\r\n\r\n\r\ntwo\xa0 three \n",
        "a < b and c > d, R&D, https://example.com/?a=1&copy=2",
        "List<String>, Vec<Option>, <ORGANIZATION> at <ADDRESS>, <jobs@example.com>",
        "Knows the <table> element",
        "C# and C++, F# too\n# of openings: 2\n#hiring",
        "A 5* hotel and a 4* spa, 2*3*4, salary* and bonus*",
        "snake_case, __init__, MAX_ROW_COUNT and C:\\Users\\.config",
        "- one\n* two\n1. three\n-----",
        "A lone \ud800 surrogate",
    ],
)
def test_text_without_markup_is_unchanged(text):
    assert plain_text(text) == text


@pytest.mark.parametrize("source", [PAGE, html.escape(PAGE), html.escape(html.escape(PAGE))])
def test_html_reads_the_same_however_often_it_was_escaped(source):
    assert plain_text(source) == "Needs\n- R&D\n- PHP 8\nEnd"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<style>p{color:red}</style><p>Cook</p><script>'<p>Python'</script><!-- x -->", "Cook"),
        ("<html><head><title>Jobs</title></head><body><P>Cook</P></body></html>", "Cook"),
        ("<table><tr><td>SQL</td><td>Excel</td></tr></table>", "SQL\nExcel"),
        ("<p>One<br>two\n  three</p><p><br></p><p>four", "One\ntwo three\n\nfour"),
        ("<p>One<br></p><p>two</p>", "One\ntwo"),
        ("<p>Uses &lt;div&gt; and &lt;/div&gt;</p>", "Uses <div> and </div>"),
        ("<p>Knows List<String> at <ORGANIZATION></p>", "Knows List<String> at <ORGANIZATION>"),
        ("<b>Needs</b>\nSQL\nExcel", "Needs\nSQL\nExcel"),
        ("<p>a\ud800b</p>", "a?b"),
        ("R&amp;D&nbsp;lead", "R&D lead"),
        ("## Needs\n\n* **C\\+\\+** and C\\#\n    + *Go*", "Needs\n\n- C++ and C#\n- Go"),
        (
            "**Location:**Leeds\r\n**Needs  \n**\nList<String>",
            "Location:Leeds\nNeeds\n\nList<String>",
        ),
        ("See [our site](https://example.com) and `git`", "See our site and git"),
        ("3\\-5 years of R\\&D", "3-5 years of R&D"),
        ("| SQL | Excel |\n|---|---|\n| Go | C |", "SQL\nExcel\n\nGo\nC"),
    ],
)
def test_markup_is_removed(source, text):
    assert plain_text(source) == text


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<p><b id=1>", "<table><tr><td>"])
def test_deep_nesting_loses_no_word(tag):
    assert plain_text(f"{tag}word" * 3000 + "</div>").count("word") == 3000


def test_a_long_script_stays_hidden():
    assert plain_text("<p>Cook</p><script>" + "'<p>x'," * 2000 + "</script>") == "Cook"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("<>&*_\r\n🚀é")))
def test_any_text_survives_being_written_as_html(text):
    assert plain_text(f"<p>x {html.escape(text)}</p>").split() == ["x", *text.split()]
