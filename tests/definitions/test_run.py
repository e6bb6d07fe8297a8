import logging
import socket
import threading

import pytest

from skillsearch.definitions import server
from skillsearch.definitions.cache import remembered_models
from skillsearch.definitions.configurations import configure
from skillsearch.definitions.run import Run
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Recipe
from skillsearch.taxonomy import Definition

KEY = "sk-not-a-real-key"


def define(store, spec, count=6, concurrency=1):
    names = {f"s{number}": f"skill {number}" for number in range(count)}
    [configuration] = configure(Recipe(), spec)
    return Run(store, "own", "skill", names, "cpu", concurrency).define(configuration)


def subjects(store):
    return [definition.subject for definition in store.definitions("own")]


def test_a_definition_is_stored_with_its_configuration_beside_the_official_one(store, llm):
    define(store, llm.spec, count=1)
    written = Definition("skill", "s0", llm.define("skill 0"), "tiny", "styled", 0)
    assert store.definitions("own") == [written]
    assert store.taxonomy("own").skills[0].definition == "Official."
    assert llm.bodies[0].items() >= {"model": "tiny", "temperature": 0.7, "seed": 0}.items()


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_given_as_servers_print_it(store, llm, path):
    assert define(store, f"{llm.url.removesuffix('/v1')}{path}#tiny", count=1).written == 1


def test_requests_are_concurrent(store, llm):
    three_at_once = threading.Barrier(3, timeout=60)
    llm.script = lambda name, body: (three_at_once.wait(), llm.define(name))[1]
    assert define(store, llm.spec, concurrency=3).written == 6


@pytest.mark.parametrize("concurrency", [1, 3])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((429, "slow down", {}), r"answered 429 \(slow down\).*Lower --concurrency"),
        ((500, "out of memory", {}), r"answered 500 \(out of memory\).*4 attempts"),
        ((200, "<html>Welcome</html>", {}), "no chat completion .<html>Welcome"),
        ((200, '{"choices": []}', {}), "no chat completion"),
        ((200, "", {}), r"no chat completion \(empty\)"),
        ((404, "no such model", {}), "has a model 'tiny'"),
        (None, "broke off"),
    ],
)
def test_a_failing_server_loses_nothing_and_the_run_resumes(
    store, llm, answer, message, concurrency
):
    llm.script = lambda name, body: answer if name == "skill 3" else llm.define(name)
    with pytest.raises(SkillsearchError, match=message):
        define(store, llm.spec, concurrency=concurrency)
    answered = sorted(f"s{name[-1]}" for name in llm.names if name != "skill 3")
    assert subjects(store) == answered
    assert len(answered) >= 3

    llm.script, llm.names = llm.define, []
    tally = define(store, llm.spec, concurrency=concurrency)
    assert (tally.held, len(llm.names)) == (len(answered), 6 - len(answered))
    assert len(subjects(store)) == 6


def test_a_silent_server_times_out(store, llm, monkeypatch):
    define(store, llm.spec, count=2)
    monkeypatch.setattr(server, "TIMEOUT_SECONDS", 0.05)
    llm.script = lambda name, body: llm.closing.wait() and None
    with pytest.raises(SkillsearchError, match=r"gave no answer in 0\.05 s"):
        define(store, llm.spec)
    assert subjects(store) == ["s0", "s1"]


def test_a_passing_failure_is_waited_out_for_as_long_as_the_server_asks(store, llm, monkeypatch):
    pauses = []
    monkeypatch.setattr(server.time, "sleep", pauses.append)
    setbacks = [(503, "loading", {}), None, (429, "", {"Retry-After": "30"})]
    llm.script = lambda name, body: setbacks.pop() if setbacks else llm.define(name)
    assert define(store, llm.spec).written == 6
    assert pauses[0] >= 30


def test_a_server_that_is_down_does_not_replace_one_that_worked(store, llm):
    define(store, llm.spec, count=1)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(SkillsearchError, match=r"cannot be reached.*Start the server"):
            define(store, f"http://127.0.0.1:{unanswered.getsockname()[1]}#tiny")
    assert remembered_models() == {"tiny": llm.spec}


def test_rejected_replies_are_counted_and_asked_again_with_the_next_seed(store, llm):
    replies = {
        "skill 0": [f"Sure! {llm.define('it')}"],
        "skill 1": ["Okay, here is a definition", llm.define("it")],
        "skill 2": ["", "", ""],
    }
    llm.script = lambda name, body: replies[name][body["seed"]]
    assert str(define(store, llm.spec, count=3)) == (
        "2 written (1 cleaned), 0 already stored, 1 left undefined; "
        "replies rejected: 3 empty, 0 cut off, 1 chatty"
    )
    assert [definition.seed for definition in store.definitions("own")] == [0, 1]
    assert [bool(body["stop"]) for body in llm.bodies[1:3]] == [True, False]


def test_a_model_that_defines_nothing_is_given_up_on(store, llm):
    llm.script = lambda name, body: ""
    with pytest.raises(SkillsearchError, match=r"No reply of tiny was a definition \(30 empty"):
        define(store, llm.spec, count=100)


def test_items_that_are_always_rejected_do_not_block_a_resumed_run(store, llm):
    define(store, llm.spec, count=1)
    llm.script = lambda name, body: llm.define(name) if name == "skill 14" else ""
    assert define(store, llm.spec, count=15).written == 1


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_the_key_is_sent_but_never_stored_or_shown(
    store, llm, empty_home, monkeypatch, caplog, status
):
    monkeypatch.setenv("SKILLSEARCH_API_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "skillsearch")
    echo = status, f"wrong key {KEY}", {}
    llm.script = lambda name, body: llm.define(KEY) if name == "skill 0" else echo
    with pytest.raises(SkillsearchError) as raised:
        define(store, llm.spec)
    assert llm.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert subjects(store) == ["s0"]
    assert KEY not in str(raised.value) + caplog.text
    files = [path for path in empty_home.rglob("*") if path.is_file()]
    assert files
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_a_key_that_cannot_be_sent_is_not_shown(store, llm, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_API_KEY", f"{KEY}\nmore")
    with pytest.raises(SkillsearchError, match=r"^SKILLSEARCH_API_KEY holds characters"):
        define(store, llm.spec)
