"""Each limit stops its request and nothing else."""

import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from urllib.parse import quote

import httpx
import psutil
import pytest

from examples.build import RECORDS
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.web.asking import Form
from pith2rdf.web.limits import MOST_WAITING, Limits
from pith2rdf.web.replies import PastLimit, too_large
from pith2rdf.web.site import Site
from pith2rdf.web.workbench import refusal_page
from tests.processes import until
from tests.web.sites import ENDLESS, HTML, served

PAGE = "/id/arxiv/2505.21661"
PAIRS = "SELECT * { ?a ?b ?c . ?d ?e ?f }"


@pytest.fixture(scope="module")
def patient(slow, examples):
    limits = ("--time-limit", 600, "--size-limit", 1, "--memory-limit", 200)
    with served("--store", examples, "--workers", 1, *limits) as running:
        yield running


def is_well(site):
    return site.query("ASK { ?s ?p ?o }").json()["boolean"] and site.get(PAGE, headers=HTML).is_success


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def sent(site, query):
    """A connection that has asked, and reads only when told to."""
    connection = socket.create_connection((site.base_url.host, site.base_url.port), timeout=120)
    connection.sendall(f"GET /sparql?query={quote(query)} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
    return connection


def occupied(site):
    """A connection with an endless query, and the worker that has begun on it."""
    assert is_well(site)
    before = {worker: worker.cpu_times().user for worker in site.workers()}
    connection = sent(site, ENDLESS)
    (worker,) = until(lambda: [one for one in before if one.cpu_times().user > before[one] + 0.1])
    return connection, worker


@pytest.mark.slow
def test_the_time_limit_on_running_waiting_sending_and_reading(examples):
    """The four run out side by side."""
    with (
        served("--store", examples, "--workers", 1, "--time-limit", 2) as site,
        socket.create_connection((site.base_url.host, site.base_url.port), timeout=120) as unfinished,
        ThreadPoolExecutor(4) as threads,
        ExitStack() as held,
    ):
        unfinished.sendall(
            b"POST /sparql HTTP/1.1\r\nHost: test\r\nContent-Type: application/sparql-query\r\n"
            b"Content-Length: 6\r\n\r\nASK"
        )
        # A worker's first job also pays for its imports.
        site.query("ASK {}")
        unread = held.enter_context(sent(site, f"{PAIRS} LIMIT 20000"))
        assert unread.recv(12) == b"HTTP/1.1 200"
        before = site.workers()
        replies = list(threads.map(site.query, [ENDLESS] * 4))
        assert {reply.status_code for reply in replies} == {500, 503}
        assert all("time limit of 2 s" in reply.text for reply in replies if reply.status_code == 500)
        assert len(until(lambda: list(filter(has_ended, before)))) == 1
        assert site.values("SELECT (1 AS ?one) {}") == ["1"]

        assert unfinished.recv(12) == b"HTTP/1.1 408"
        until(lambda: "without completing response" in site.errors())
        assert not unread.makefile("rb").read().endswith(b"]}}")


def test_size(patient):
    before = is_well(patient) and patient.workers()
    for reply in (
        patient.query(PAIRS),
        patient.query("CONSTRUCT { [] ?b ?f } { ?a ?b ?c . ?d ?e ?f }", "text/turtle"),
        patient.post("/query", data={"query": PAIRS, "format": "csv"}),
        patient.post(
            "/query", data={"query": "SELECT (GROUP_CONCAT(STR(?a)) AS ?all) {{ " + PAIRS + " LIMIT 30000 }}"}
        ),
    ):
        assert reply.status_code == 500 and "size limit of 1 MiB" in reply.text
    assert patient.workers() == before


def test_a_workbook_past_its_row_limit_gets_our_message(awkward, monkeypatch):
    monkeypatch.setattr("pith2rdf.writers.workbooks.MOST_ROWS", 10)
    reply = awkward.get("/query", params={"query": PAIRS, "format": "xlsx"})
    assert reply.status_code == 400 and "A workbook holds at most" in reply.text and "<textarea" in reply.text


@pytest.mark.slow
def test_a_stopped_download_leaves_no_temporary_file(examples, tmp_path):
    def files():
        return [name for _, _, names in os.walk(tmp_path) for name in names]

    with served("--store", examples, "--workers", 1, env=os.environ | {"TMPDIR": str(tmp_path)}) as site:
        with socket.create_connection((site.base_url.host, site.base_url.port)) as connection:
            connection.sendall(
                f"GET /query?format=xlsx&query={quote(PAIRS)} HTTP/1.1\r\nHost: test\r\n\r\n".encode()
            )
            until(files)
        until(lambda: not files())
    assert not list(tmp_path.iterdir())


def test_the_editor_keeps_a_query_that_was_stopped(patient):
    assert f"{PAIRS}</textarea>" in patient.post("/query", data={"query": PAIRS, "format": "csv"}).text


def test_a_limit_on_a_question_names_what_its_form_can_change(examples):
    with open_embedded(examples) as store:
        site = Site(examples, store.iris, store.summary(), True, Limits(1, 2, 1, 200))

    def message(name, refusal):
        page = refusal_page(site, Form(QUESTIONS[name], ("",)), refusal).body.decode()
        return re.search('class="message">(.*)</p>', page)[1]

    slow, large = PastLimit("time", "2 s"), too_large(1)
    assert "2 s. Name a work, or raise “Least count”, or lower “Most rows”" in message("co-citation", slow)
    assert "Name a paper, or lower “Most rows”" in message("unchecked", large) and "LIMIT" not in message(
        "unchecked", large
    )
    assert "2 s. Name a paper, or run <code>pith2rdf ask unchecked</code>" in message("unchecked", slow)


def test_memory(patient):
    doubling = " ".join(f"BIND (CONCAT(?v{n}, ?v{n}) AS ?v{n + 1})" for n in range(30))
    for query in (
        f'SELECT (STRLEN(?v30) AS ?n) {{ BIND ("x" AS ?v0) {doubling} }}',
        f"{PAIRS} ORDER BY ?f ?a",
    ):
        reply = patient.query(query)
        assert reply.status_code == 500 and "memory limit of 200 MiB" in reply.text
    assert is_well(patient)


def test_a_stack_overflow_costs_one_worker(patient):
    before = is_well(patient) and patient.workers()
    reply = patient.query("ASK " + "{" * 100_000 + "}" * 100_000)
    assert reply.status_code == 500 and "deeply nested" in reply.text
    assert is_well(patient)
    assert len(list(filter(has_ended, before))) == 1


def test_workers_that_are_killed_are_replaced(patient):
    connection, _ = occupied(patient)
    with connection:
        workers = patient.workers()
        for worker in workers:
            worker.kill()
        assert connection.recv(12) == b"HTTP/1.1 500"
    # A process shows as ended before its last thread has.
    until(lambda: all(not worker.is_running() or worker.num_threads() == 1 for worker in workers))
    assert is_well(patient)


def test_a_full_queue_refuses_queries_and_still_serves_pages(patient):
    connection, worker = occupied(patient)
    with ThreadPoolExecutor(MOST_WAITING + 1) as threads:
        with connection:
            replies = as_completed([threads.submit(patient.query, "ASK {}") for _ in range(MOST_WAITING + 1)])
            refused = next(replies).result()
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "600")
            assert patient.get("/").is_success and patient.get(PAGE, headers=HTML).is_success
        # Leaving frees the worker long before the time limit.
        assert [reply.result().status_code for reply in replies] == [200] * MOST_WAITING
    assert until(lambda: has_ended(worker))


@pytest.mark.parametrize("path", [PAGE, "/query?question=most-cited", "/search?q=compiler"])
def test_a_room_full_of_visitors_all_get_one_page(patient, path):
    request = f"GET {path} HTTP/1.1\r\nHost: test\r\nAccept: text/html\r\nConnection: close\r\n\r\n"
    expected, workers = patient.get(path, headers=HTML).content, patient.workers()
    with ExitStack() as room:
        # No request is answered before all have been sent.
        for worker in workers:
            worker.suspend()
            room.callback(worker.resume)
        visitors = [socket.create_connection(("127.0.0.1", patient.base_url.port), 120) for _ in range(100)]
        for visitor in visitors:
            visitor.sendall(request.encode())
        assert patient.get("/").is_success
        visitors.pop(0).close()
    for visitor in visitors:
        with visitor, visitor.makefile("rb") as stream:
            reply = stream.read()
        assert reply.startswith(b"HTTP/1.1 200") and reply.endswith(expected)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_no_worker_outlives_the_server(number, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with served("-d", RECORDS, "--quiet", env=environment, start_new_session=True) as site:
        workers = site.workers()
        connection, _ = occupied(site)
        with connection:
            # Ctrl-C reaches the whole group.
            (os.killpg if number == signal.SIGINT else os.kill)(site.process.pid, number)
            site.process.wait()
            until(lambda: all(map(has_ended, workers)))
            if number == signal.SIGINT:
                assert (site.process.returncode, connection.recv(12)) == (128 + number, b"HTTP/1.1 503")
                assert list(tmp_path.iterdir()) == []
        assert site.errors() in ("", "interrupted\n")
        with pytest.raises(httpx.TransportError):
            site.get("/")
