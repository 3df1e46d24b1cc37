import gzip
import io
import os
import resource
import signal
import subprocess
import sys

import pytest

from pith2rdf import HttpError, InputError, OutputError, UsageError, verify
from pith2rdf.api import downloads
from pith2rdf.documents.decoding import MAX_BYTES
from pith2rdf.downloads.targets import MAX_LIST_BYTES
from pith2rdf.writers.tables import write_rows
from tests.conftest import COMMAND, ROOT, run
from tests.downloads.conftest import OLD_STYLE, A, B, C, D, address, linked, reply
from tests.factory import TEST_KEY, bundle
from tests.stub_server import HANG_UP, Reply

BAD = {
    "is HTML": Reply(b"<html>Just a moment</html>"),
    "is cut off": Reply(reply(linked(A)).body[:-9]),
    "has changed": reply(linked(A) | {"thesis": "edited"}),
    f"is the record {B}, not": reply(linked(B)),
    "is the bundle": reply(bundle(A)),
    "neither a Pith": reply({"error": "try later"}),
}


def pipe_in(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_every_spelling_gives_one_request_and_the_servers_bytes(site):
    spellings = [A, f"arXiv:{A}v3", f"https://arxiv.org/pdf/{A}.pdf", f"10.48550/arXiv.{A}"]
    spellings += [f"https://pith.science/paper/{A}/citation-record", f"/paper/{A}/citation-record/#outbound"]
    result = site.fetch([*spellings, f"pith.science{address(A)}", OLD_STYLE], source=site.url + "/")
    assert [seen.path for seen in site.seen] == [address(A), address(OLD_STYLE)]
    assert site.saved() == [A, "hep-th_0205002"]
    assert result.downloaded[0].read_bytes() == site.pages[address(A)].body


def test_a_bundle_needs_a_trusted_key_and_leads_to_its_record(site):
    signed = bundle(C)
    number = signed["pith_number"]
    site.pages[f"/pith/{number[-26:]}/bundle.json"] = reply(signed)
    with pytest.raises(InputError, match="signature"):
        site.fetch(number)
    assert site.saved() == []
    site.fetch([number, number[-26:].lower()], trust_keys=[TEST_KEY], depth=1)
    assert set(site.saved()) == {C, f"{number[-26:]}.bundle.json"}


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("papers", [[], [B, OLD_STYLE]])
def test_standard_input_takes_the_frontier(format, papers, site, monkeypatch):
    rows = [(one, 2, f'=On "it",\n{C} and\u2028{D}') for one in papers]
    write_rows(("paper", "citers", "title"), rows, listed := io.BytesIO(), format)
    pipe_in(monkeypatch, listed.getvalue())
    site.fetch("-")
    assert [seen.path for seen in site.seen] == [address(one) for one in papers]


@pytest.mark.parametrize(
    "text",
    [
        f"{A};{B}",
        f"{A}; \n \t\n{B}v2 [cs.DC],",
        f"Paper\n{A}\n   \n{B}",
        f'paper;citers;title\r\n{A};2;"One; {C}"\r\n;;\r\n{B};1;Two, {D}\r\n',
        f'"Citers", PAPER \n2,{A}\n   \n1, {B}\n',
        f"title\tPaper\nOn {C}\t{A}\n\t{B}",
    ],
)
def test_a_list_as_people_save_it(text, site, monkeypatch):
    pipe_in(monkeypatch, text.encode())
    site.fetch("-")
    assert site.saved() == [A, B]


def test_the_command_reads_lines_and_sends_no_credentials(site):
    lines = f"\ufeff# to read\r\n{A}v2 [cs.DC]\r\n\r\n{B} {C}\r\n".encode()
    secrets = {"PITH2RDF_USER": "loader", "PITH2RDF_PASSWORD": "secret", "PITH2RDF_AUTH": "basic"}
    done = run(*site.command, stdin=lines, env=os.environ | secrets)
    assert (done.stdout, done.stderr) == ("", "note: downloaded 3 files\n")
    assert site.saved() == [A, B, C]
    assert not any("Authorization" in seen.headers for seen in site.seen)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (f"{A}\n../../x\n".encode(), "'../../x'"),
        (A.encode("utf-16"), "neither an arXiv id"),
        (b'[{"paper": 2401.0001}]', "Expected `str`"),
        (b'paper,title\n2401.00001,"cut', "cannot be read"),
        (b"[" * 10_000, "cannot be read"),
        (None, "limit of 32 MiB"),
    ],
    ids=range(7),
)
def test_a_bad_list_is_refused_before_any_request(data, cause, site, monkeypatch):
    pipe_in(monkeypatch, b" " * (MAX_LIST_BYTES + 1) if data is None else data)
    with pytest.raises(UsageError, match=cause):
        site.fetch("-")
    assert not site.seen


@pytest.mark.parametrize(
    "options",
    [{"depth": 4}, {"depth": -1}, {"max_files": 1}, {"max_files": 100_001}, {"pause": float("nan")}],
)
def test_limits_are_refused_before_any_request(options, site):
    with pytest.raises(UsageError, match="--" + next(iter(options)).replace("_", "-")):
        site.fetch([A, B], **options)
    assert not site.seen


def test_the_default_site_is_never_hurried(site, monkeypatch):
    monkeypatch.setattr(downloads, "PITH_SITE", site.url)
    with pytest.raises(UsageError, match="server of your own"):
        site.fetch(A)


def test_depth_follows_both_ways_and_resumes_through_what_is_there(site):
    assert site.fetch(A, depth=1).missing == ["2401.09999"]
    assert site.saved() == [A, B, D]
    site.seen.clear()
    result = site.fetch(A, depth=3)
    assert [seen.path for seen in site.seen] == [address("2401.09999"), address(C)]
    assert (result.downloaded, len(result.kept)) == ([site.file(C)], 3)


def test_the_file_limit_cuts_the_farthest_and_says_so(site, caplog):
    assert site.fetch(A, depth=3, max_files=2).beyond_limit == 3
    assert site.saved() == [A, B]
    assert "raise --max-files" in caplog.text


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_answer_is_named_and_neither_kept_nor_put_over_a_good_file(cause, site):
    good, site.pages[address(A)] = site.pages[address(A)], BAD[cause]
    with pytest.raises(InputError, match=f"{address(A)}.*{cause}"):
        site.fetch([A, C])
    assert site.saved() == [C]
    site.file(A).write_bytes(good.body)
    assert site.fetch(A, refresh=True, skip_bad=True).skipped
    assert site.file(A).read_bytes() == good.body


def test_refresh_takes_a_newer_copy_and_leaves_an_older_one(site, caplog):
    site.fetch(A)
    newer = site.pages[address(A)] = reply(linked(A, as_of="2026-08-26T00:00:00Z"))
    assert site.fetch(A).kept == [site.file(A)]
    assert site.fetch(A, refresh=True).downloaded == [site.file(A)]
    site.pages[address(A)] = reply(linked(A, as_of="2026-08-26T01:00:00+02:00"))
    assert site.fetch(A, refresh=True).kept == [site.file(A)]
    assert site.file(A).read_bytes() == newer.body
    assert "older" in caplog.text


def test_refresh_without_ids_takes_what_the_folder_holds(site):
    def asked(stdin):
        site.seen.clear()
        run(*site.command, "--refresh", stdin=stdin)
        return sorted(seen.path for seen in site.seen)

    assert "holds no documents" in run(*site.command, "--refresh", expect=2).stderr
    site.fetch([A, B, OLD_STYLE])
    site.file(B).write_text("{ damaged")
    (site.folder / "saved by hand.json").write_bytes(site.pages[address(C)].body)
    (site.folder / "papers.txt").write_text(D)
    newer = site.pages[address(A)] = reply(linked(A, as_of="2026-08-26T00:00:00Z"))
    assert asked(None) == [*map(address, (A, B, C, OLD_STYLE))]
    assert site.file(A).read_bytes() == newer.body
    assert len(site.fetch([], refresh=True).downloaded) == 4
    assert asked(B.encode()) == [address(B)] and asked(b"paper,citers\n") == []


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_set_aside_and_downloaded_again(cause, site):
    site.folder.mkdir()
    site.file(A).write_bytes(BAD[cause].body)
    site.fetch(A)
    assert [verdict.ok for verdict in verify(site.folder)] == [True]
    assert (site.folder / f".{site.file(A).name}.bad").read_bytes() == BAD[cause].body


def test_a_named_paper_that_is_missing_fails_the_command_after_the_rest(site):
    assert "is not on the server" in run(*site.command, "2401.09999", A, expect=1).stderr
    assert site.saved() == [A]
    assert "warning: skipped" in run(*site.command, "2401.09999", "--skip-bad").stderr


@pytest.mark.parametrize("failure", [HANG_UP, Reply(b"{" * 99, cut=9), Reply(b"oops", 500)])
def test_a_failed_request_spares_the_others_and_a_second_run_completes(failure, site):
    good, site.pages[address(B)] = site.pages[address(B)], failure
    with pytest.raises(HttpError, match="Unfinished: downloaded 2 files"):
        site.fetch([A, B, C], skip_bad=True)
    site.pages[address(B)] = good
    assert site.fetch([A, B, C]).downloaded == [site.file(B)]


@pytest.mark.parametrize(
    ("answer", "requests"),
    [(Reply(status=429, headers={"Retry-After": "3600"}), 1), (Reply(status=403), 1), (Reply(status=500), 3)],
)
def test_a_server_that_refuses_or_keeps_failing_is_left_alone(answer, requests, site):
    site.answer = lambda seen: answer
    with pytest.raises(HttpError, match=str(answer.status)):
        site.fetch([A, B, C, D])
    assert len(site.seen) == requests


def test_an_answer_over_the_size_limit_is_refused(site):
    packed = gzip.compress(b" " * (MAX_BYTES + 1), 1)
    site.pages[address(A)] = Reply(packed, headers={"Content-Encoding": "gzip"})
    with pytest.raises(HttpError, match="over the limit"):
        site.fetch(A)
    assert site.saved() == []


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_in_mid_download_loses_nothing_and_a_second_run_completes(how, site):
    site.fetch(B)
    good = site.pages[address(B)]
    site.pages[address(B)] = Reply(good.body, cut=500, hold=True)
    with subprocess.Popen([*COMMAND, *site.command, "--refresh", A, B, C], cwd=ROOT) as process:
        is_held = site.holding.wait(120)
        process.send_signal(how)
    assert is_held
    assert (site.saved(), site.file(B).read_bytes()) == ([A, B], good.body)
    assert site.fetch([A, B, C]).downloaded == [site.file(C)]


def test_a_write_that_finds_no_room_keeps_the_old_file(site):
    site.fetch(A)
    before = site.file(A).read_bytes()
    site.pages[address(A)] = reply(linked(A, [B, C], as_of="2026-08-26T00:00:00Z"))
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, hard))
    try:
        with pytest.raises(OutputError, match="cannot be written"):
            site.fetch(A, refresh=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert (site.saved(), site.file(A).read_bytes()) == ([A], before)


def test_an_output_that_is_a_file_is_left_alone(site):
    site.folder.write_text("mine")
    with pytest.raises(OutputError, match="cannot be made a folder"):
        site.fetch(A)
    assert (site.folder.read_text(), site.seen) == ("mine", [])
