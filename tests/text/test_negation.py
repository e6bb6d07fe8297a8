import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsearch.text.negation import negated_spans


def denied(sentence):
    return " ".join(sentence[start:end] for start, end in negated_spans(sentence))


@pytest.mark.parametrize(
    "sentence",
    [
        "No Java experience is needed, but you must know SQL.",
        "No Java experience needed, SQL is essential.",
        "No prior knowledge of Java is required; SQL is.",
        "No experience is required in Java.",
        "No experience with C, Go or Java necessary.",
        "No Java experience? No problem, we start you on SQL.",
        "No Java, just SQL.",
        "SQL every day (no Java).",
        "There is no Java in this job, only SQL.",
        "The role requires no Java.",
        "Java is not required.",
        "JAVA NOT REQUIRED",
        "Java isn't necessary.",
        "Java isn’t strictly a requirement, though SQL is.",
        "Java is no longer needed.",
        "Java won't be needed.",
        "Java is unnecessary.",
        "Java: not required",
        "Java - not required",
        "SQL, Java (not required)",
        "SQL (Java is not a prerequisite)",
        "Not required: Java, Go",
        "Java, C and Go are not needed.",
        "Java is not part of this role.",
        "Java is not required to apply.",
        "SQL is a must and Java is not required.",
        "You must know SQL, Java is not required.",
        "SQL is required, Java is not.",
        "Java is not required, but SQL is a plus.",
        "Java is not required and SQL is essential.",
        "While Java is not essential, SQL is.",
        "You don't need to know Java.",
        "You dont need Java as long as you know SQL.",
        "You do n't need Java .",
        "You do not need Java and SQL is all we ask for.",
        "You don't need Java, SQL is enough.",
        "You don't need Java to write our SQL reports.",
        "You do not have to know C, Go or Java.",
        "You need not know Java.",
        "You won't be writing Java.",
        "You are not expected to know Java.",
        "You will not be required to\nwrite Java.",
        "It is not necessary to know Java.",
        "There's no need for Java, we use SQL.",
        "This role does not involve Java.",
        "This is not a Java role.",
        "Open to SQL analysts without prior Java experience.",
        "You can join without any knowledge of Java.",
        "We don't use Java.",
        "We no longer use Java and have moved to SQL.",
        "We use SQL, not Java.",
        "You need SQL but not Java.",
        "Java is neither required nor expected.",
        "Java isn't something we require.",
        "We are not looking for Java developers.",
        "Neither Go nor Java is required.",
        "Don't worry if you don't know Java.",
        "If you have never used Java, we will teach you.",
        "İİİİİİİİ SQL 🚀; Java is not required",
    ],
)
def test_java_is_denied_and_sql_is_not(sentence):
    assert "java" in denied(sentence).lower()
    assert "SQL" not in denied(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "You know Java.",
        "Not only Java but also SQL.",
        "You don't just need Java, you love it.",
        "Languages including but not limited to Java.",
        "No less than 3 years of Java experience required.",
        "You are not afraid of Java.",
        "You are no stranger to Java.",
        "Java is a plus but not required.",
        "Java preferred, not essential.",
        "Java is desirable (not essential).",
        "Java (preferred, not required)",
        "Java is helpful, although it is not mandatory.",
        "Java is not required but would be an advantage.",
        "Java is not essential, but highly desirable.",
        "Java is not a must but nice to have.",
        "No Java experience is needed, though it helps.",
        "While not required, Java is a plus.",
        "Preferred but not required: Java",
        "Write Java without supervision.",
        "Work without supervision using your Java skills.",
        "Work with no supervision when Java is needed.",
        "No-code tools and Java experience required.",
        "NoSQL and Java are required.",
        "No matter your background, you know Java.",
        "No two days of Java are the same.",
        "Candidates without Java experience will not be considered.",
        "Applicants with no Java experience need not apply.",
        "If you don't know Java, this is not the job for you.",
        "Remove Java code that is not needed.",
        "Java is not optional.",
        "No degree is required, just Java.",
        "Java developer, no experience needed.",
        "You don't need to be a Java expert.",
    ],
)
def test_java_is_still_wanted(sentence):
    assert "Java" not in denied(sentence)


WORDS = ["no ", "not ", "required", " is ", "need ", "Java", " but ", ", ", *"()İ🚀", "\r\n"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=20).map("".join))
def test_spans_are_ordered_and_inside_the_sentence(sentence):
    edges = [edge for span in negated_spans(sentence) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(sentence) for edge in edges)
