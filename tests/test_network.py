import gzip
import re
import socket
from base64 import b64encode
from hashlib import md5, sha256
from types import SimpleNamespace
from urllib.parse import quote
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from pith2rdf import HttpError, UsageError, network
from pith2rdf.network import Http, StatusError, TooLargeError, check_url
from tests.stub_server import HANG_UP, Reply, in_turn, serving

USER, PASSWORD, TOKEN = "loader", 'p&ss "wörd"', "t0ken/+="
BASIC = "Basic " + b64encode(f"{USER}:{PASSWORD}".encode()).decode()
DIGEST = 'Digest realm="a, b c", nonce="n1", qop="auth,auth-int"'
OK = Reply(b"fine")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The client's clock stands still, and its waits are noted instead of sat out."""
    noted = []
    clock = SimpleNamespace(monotonic=lambda: 0.0, sleep=lambda seconds: seconds and noted.append(seconds))
    monkeypatch.setattr(network, "time", clock)
    for name in ("USER", "PASSWORD", "TOKEN", "AUTH", "TIMEOUT"):
        monkeypatch.delenv(f"PITH2RDF_{name}", raising=False)
    return noted


@pytest.fixture
def password(monkeypatch):
    monkeypatch.setenv("PITH2RDF_USER", USER)
    monkeypatch.setenv("PITH2RDF_PASSWORD", PASSWORD)


def refusal(answer, kind=HttpError, method="GET", **options):
    with serving(answer) as server, Http(credentials=True) as http, pytest.raises(kind) as caught:
        http.request(method, server.url + "/x?key=in-the-query", **options)
    assert "in-the-query" not in str(caught.value)
    return caught.value, server.seen


def guarded(challenge, is_good):
    asking = Reply(b"who is there?", 401, {"WWW-Authenticate": challenge})
    return lambda seen: OK if is_good(seen) else asking


def is_digest(seen, function=md5):
    """RFC 7616, 3.4.1."""
    scheme, _, rest = seen.headers.get("Authorization", "").partition(" ")
    if scheme != "Digest":
        return False
    given = parse_keqv_list(parse_http_list(rest))

    def hashed(*parts):
        return function(":".join(parts).encode()).hexdigest()

    secret, request = hashed(USER, "a, b c", PASSWORD), hashed(seen.method, seen.path)
    return given["response"] == hashed(secret, "n1", given["nc"], given["cnonce"], "auth", request)


def test_a_request_keeps_the_query_of_its_address_and_names_the_client():
    packed = Reply(gzip.compress("é".encode()), headers={"Content-Encoding": "gzip"})
    with serving(in_turn(packed)) as server, Http() as http:
        response = http.request("POST", server.url + "/q?a=1", params={"b": "x y"}, data={"c": "&"})
    (seen,) = server.seen
    assert (response.text, seen.path, seen.body) == ("é", "/q?a=1&b=x+y", b"c=%26")
    assert seen.headers["User-Agent"].startswith("pith2rdf/")


def test_requests_are_a_pause_apart(waits):
    with serving(in_turn(OK)) as server, Http(pause=7) as http:
        for _ in range(3):
            http.request("GET", server.url)
    assert waits == [7, 7]


def test_a_refusal_has_the_status_and_the_servers_words_short_and_safe():
    page = b"<html><style>p {}</style><p>No \x1b[2Jsuch &lt;graph&gt;</p>" + b"word " * 50_000
    error, seen = refusal(in_turn(Reply(page, 400, {"Content-Type": "text/html"})), StatusError)
    assert (error.status, len(seen)) == (400, 1)
    assert r"400 Bad Request: No \x1b[2Jsuch <graph> word" in str(error)
    assert len(str(error)) < 600


def test_an_accepted_status_is_returned():
    with serving(in_turn(Reply(b"gone", 404))) as server, Http() as http:
        assert http.request("GET", server.url, accept={404}).text == "gone"


@pytest.mark.parametrize(
    "failure",
    [HANG_UP, Reply(b"cut short", cut=3), *(Reply(status=status) for status in (429, 502, 503, 504))],
)
def test_failures_are_retried_with_the_same_body_a_bounded_number_of_times(failure, waits):
    with serving(in_turn(failure, failure, OK)) as server, Http() as http:
        assert http.request("PUT", server.url, content=b"graph").text == "fine"
    assert [seen.body for seen in server.seen] == [b"graph"] * 3
    assert waits == [0.5, 1]
    error, seen = refusal(in_turn(failure))
    assert len(seen) == 4
    assert "4 attempts" in str(error)


@pytest.mark.parametrize(
    ("status", "headers", "sent"), [(429, {}, 1), (503, {}, 1), (503, {"Retry-After": "1"}, 4), (502, {}, 4)]
)
def test_a_final_status_is_tried_again_only_if_the_server_says_when(status, headers, sent):
    error, seen = refusal(
        in_turn(Reply(b"too slow", status, headers)),
        is_final=lambda reply: reply.status_code != 502 and "slow" in reply.text,
    )
    assert (error.status, len(seen)) == (status, sent) and "too slow" in str(error)


def test_a_port_where_nothing_listens():
    with socket.socket() as held, Http() as http:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(HttpError, match="that the server is running"):
            http.request("GET", f"http://127.0.0.1:{held.getsockname()[1]}/")


@pytest.mark.parametrize(
    ("value", "wait"),
    [
        ("120", 120),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 37),
        ("Sun Nov  6 08:49:37 1994", 37),
        ("Sun, 06 Nov 1994 08:00:00 GMT", 0.5),
        ("soon", 0.5),
        ("-5", 0.5),
    ],
)
def test_retry_after_is_honoured_on_the_servers_clock(value, wait, waits):
    busy = Reply(status=429, headers={"Retry-After": value, "Date": "Sun, 06 Nov 1994 08:49:00 GMT"})
    with serving(in_turn(busy, OK)) as server, Http() as http:
        http.request("GET", server.url)
    assert waits == [wait]


@pytest.mark.parametrize("value", ["121", "9" * 400, "Fri, 31 Dec 9999 23:59:59 GMT"])
def test_a_long_retry_after_says_when_to_come_back(value, waits):
    error, seen = refusal(in_turn(Reply(status=503, headers={"Retry-After": value})))
    assert re.search(r"come back after \d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC", str(error))
    assert (len(seen), waits) == (1, [])


def test_a_silent_server_times_out_and_is_not_asked_again(monkeypatch):
    monkeypatch.setenv("PITH2RDF_TIMEOUT", "0.2")
    error, seen = refusal(in_turn(Reply(b"never ends", cut=2, hold=True)))
    assert "raise PITH2RDF_TIMEOUT" in str(error)
    assert len(seen) <= 1


def test_the_size_limit_counts_unpacked_bytes():
    packed = gzip.compress(b" " * 1001)
    with serving(in_turn(Reply(packed, headers={"Content-Encoding": "gzip"}))) as server, Http() as http:
        assert len(http.request("GET", server.url, max_bytes=1001).content) == 1001
        with pytest.raises(TooLargeError, match="limit of 1,000 bytes"):
            http.request("GET", server.url, max_bytes=1000)
    twice = Reply(gzip.compress(packed), headers={"Content-Encoding": "gzip, gzip"})
    assert "not asked for" in str(refusal(in_turn(twice))[0])


def test_a_redirect_is_followed_within_the_server_only():
    with serving(in_turn(Reply(status=307, headers={"Location": "/new"}), OK)) as server, Http() as http:
        http.request("PUT", server.url, content=b"graph")
    assert (server.seen[1].path, server.seen[1].body) == ("/new", b"graph")
    with serving(in_turn(OK)) as other:
        error, _ = refusal(in_turn(Reply(status=302, headers={"Location": other.url + "/y"})))
    assert f"points to {other.url}/y" in str(error)
    assert not other.seen


@pytest.mark.parametrize("location", ["mailto:x", "http://127.0.0.1:port/", "http://["])
def test_a_redirect_to_no_address_is_an_error(location):
    error, _ = refusal(in_turn(Reply(status=302, headers={"Location": location})))
    assert "check the address" in str(error) or "points to" in str(error)


def test_a_redirect_neither_loops_nor_turns_a_write_into_a_read():
    moved = Reply(status=302, headers={"Location": "/login"})
    assert len(refusal(in_turn(moved))[1]) == 6
    assert len(refusal(in_turn(moved, OK), method="PUT", content=b"graph")[1]) == 1


@pytest.mark.parametrize(
    ("challenge", "is_good"),
    [
        ('Basic realm="x"', lambda seen: seen.headers["Authorization"] == BASIC),
        (DIGEST, is_digest),
        (f'Negotiate, Basic realm="x, y", {DIGEST}', is_digest),
        (
            f"{DIGEST}, algorithm=SHA-512-256, {DIGEST}, algorithm=SHA-256",
            lambda seen: is_digest(seen, sha256),
        ),
    ],
)
def test_a_challenge_is_answered_and_remembered(challenge, is_good, password):
    body = b"x" * 2**20
    with serving(guarded(challenge, is_good)) as server, Http(credentials=True) as http:
        for graph in "ab":
            assert http.request("PUT", server.url, params={"graph": graph}, content=body).text == "fine"
    assert ["Authorization" in seen.headers for seen in server.seen] == [False, True, True]
    assert all(seen.body == body for seen in server.seen)


def test_a_stale_nonce_is_renewed(password):
    old = Reply(status=401, headers={"WWW-Authenticate": DIGEST.replace("n1", "n0")})
    with serving(in_turn(old, OK)) as server, Http(credentials=True) as http:
        http.request("GET", server.url)
        server.answer = guarded(f"{DIGEST}, stale=true", is_digest)
        assert http.request("GET", server.url).text == "fine"


def test_basic_and_bearer_can_be_sent_unasked_but_never_without_leave(password, monkeypatch):
    def sent(**options):
        with serving(in_turn(OK)) as server, Http(**options) as http:
            http.request("GET", server.url)
        return server.seen[0].headers["Authorization"]

    monkeypatch.setenv("PITH2RDF_AUTH", "basic")
    assert (sent(credentials=True), sent()) == (BASIC, None)
    for name in ("USER", "PASSWORD", "AUTH"):
        monkeypatch.delenv(f"PITH2RDF_{name}")
    monkeypatch.setenv("PITH2RDF_TOKEN", TOKEN + "\n")
    assert (sent(credentials=True), sent()) == (f"Bearer {TOKEN}", None)
    error, _ = refusal(in_turn(Reply(f"bad token {TOKEN} {quote(TOKEN, safe='')}".encode(), 401)))
    assert "bad token *** ***" in str(error)


@pytest.mark.parametrize("challenge", ["Basic", DIGEST, "Digest nonsense", "Negotiate"])
def test_wrong_credentials_name_the_variables_and_are_not_shown(challenge, password):
    def echo(seen):
        words = f"{seen.headers['Authorization']} {PASSWORD} {quote(PASSWORD, safe='')}"
        return Reply(words.encode(), 401, {"WWW-Authenticate": challenge})

    error, seen = refusal(echo)
    assert len(seen) <= 2
    assert "check PITH2RDF_USER and PITH2RDF_PASSWORD, or PITH2RDF_TOKEN" in str(error)
    assert not re.search(f"wörd|w%C3|{BASIC[6:20]}|[0-9a-f]{{32}}", str(error))


@pytest.mark.parametrize("status", [401, 403])
def test_missing_credentials_name_the_variables(status):
    assert "set PITH2RDF_USER" in str(refusal(in_turn(Reply(status=status)))[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"TOKEN": "secret", "USER": "u"},
        {"PASSWORD": "secret"},
        {"TOKEN": "secret\nX: y"},
        {"USER": "u", "PASSWORD": "secret\r"},
        {"USER": "u", "AUTH": "secret"},
        *({"TIMEOUT": value} for value in ("0", "nan", "inf", "5s")),
    ],
)
def test_wrong_settings_are_named(settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(f"PITH2RDF_{name}", value)
    with pytest.raises(UsageError, match="PITH2RDF_") as caught:
        Http(credentials=True)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("start", ["http://u:secret@", "http://secret@", "u:secret@", "ftp://u:se/cret#@"])
def test_an_address_with_credentials_is_refused_without_them(start):
    with pytest.raises(UsageError, match="PITH2RDF_PASSWORD") as caught:
        check_url(f"{start}127.0.0.1/query")
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    ["", "127.0.0.1:7878", "file:///a", "http://", "http://127.0.0.1:99999", "http://a..b", "http://\n"],
)
def test_other_addresses_are_refused(url):
    with pytest.raises(UsageError, match="not a web address"):
        check_url(url)
