"""What users bring outlasts failures, later loads, later dumps and careless outputs."""

import csv
import gzip
import io
import json
from itertools import count
from random import Random

import httpx
import pyoxigraph
import pytest

import pith2rdf
from pith2rdf import UsageError, dump, link, load, query
from pith2rdf.pipeline.loading import Delivery
from tests.brought.failing import load_failing_at, saved
from tests.conftest import run
from tests.factory import write
from tests.outside.files import MOONS, QUEUES, SLEEP, catalog, cells, cited, citing, notice, watch
from tests.servers import Oxigraph
from tests.stores.test_loading import BASE, source

FIRST = citing(cited(MOONS), cited(QUEUES, doi="10.5555/b1"))
SECOND = citing(cited(MOONS), cited(QUEUES), number=2)
THIRD = citing(cited(SLEEP), number=3)
MOONS_APART = ("different", 1, 1, MOONS, "", 2, 1, MOONS)
QUEUES_APART = ("different", 2, 2, QUEUES, "doi:10.5555/b1", "", "", "")


def sheet(path, *rows):
    header = "decision,paper,reference_index,title,other_work,other_paper,other_reference_index,other_title"
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(header.split(","))
        for verdict, paper, index, title, work, other, *rest in rows:
            papers = [number and f"arXiv:2601.{number:05}" for number in (paper, other)]
            csv.writer(file).writerow([verdict, papers[0], index, title, work, papers[1], *rest])
    return path


def flagged(**where):
    return [(paper, event.split()[0]) for paper, event in cells("flagged", "paper", "event", **source(where))]


def twice_cited(**where):
    return {title for title, citers in cells("most-cited", "title", "citers", **source(where)) if citers == 2}


def notes(**where):
    return " ".join(pith2rdf.ask("most-cited", **source(where)).notes)


@pytest.fixture
def files(tmp_path):
    return {
        "catalogs": catalog(tmp_path / "library.jsonl", (MOONS, 2020, "10.5555/a1")),
        "notices": watch(tmp_path / "list.csv", notice(MOONS, "10.5555/a1")),
    }


@pytest.mark.parametrize("failures", [1, 2])
def test_a_failure_at_any_write_loses_nothing(either_target, tmp_path, files, failures, monkeypatch):
    rows = [notice(MOONS, "10.5555/a1"), notice(QUEUES, "10.5555/b1", "Correction")]
    newer = watch(tmp_path / "newer.csv", *rows)
    old, new = {("2601.00001", "retraction")}, {("2601.00001", "retraction"), ("2601.00001", "correction")}
    load(FIRST, **files, **either_target)
    restore = saved(either_target, tmp_path / "saved")
    for write_number in count():
        # The store is changed in place and made anew by turns.
        monkeypatch.setattr(
            "pith2rdf.stores.embedded._MOST_REPLACED", 99 * (write_number % 2 == failures % 2)
        )
        restore()
        failed = []
        for _ in range(failures):
            failed.append(load_failing_at(write_number, SECOND, notices=newer, **either_target))
            for cache in either_target["store"].glob("*.zst") if "store" in either_target else ():
                cache.unlink()
        if failures == 2:
            assert {row for row in flagged(**either_target) if row[0] == "2601.00001"} in (old, new)
        load(SECOND, **either_target)
        assert set(flagged(**either_target)) in (
            {(p, kind) for _, kind in one for p in ("2601.00001", "2601.00002")} for one in (old, new)
        )
        assert "out of date" not in (said := notes(**either_target)) and "did not end" not in said
        if not failed[0]:
            break
    assert write_number >= 6


def test_only_the_load_that_did_not_end_clears_its_warning(either_target):
    load(FIRST, **either_target)
    assert load_failing_at(1, SECOND, **either_target)
    load(THIRD, **either_target)
    assert "did not end" in notes(**either_target) and "(record/2601.00002)" in notes(**either_target)
    load(SECOND, **either_target)
    assert "did not end" not in notes(**either_target)


def test_links_that_rest_on_another_brought_state_are_seen_and_mended(target, files, tmp_path):
    load(FIRST, **target)
    assert load_failing_at(1 if "endpoint" in target else 2, [], **files, **target)
    assert "out of date" in notes(**target) and flagged(**target) == [("2601.00001", "retraction")]
    assert "out of date" in " ".join(query("SELECT * {}", **source(target)).notes)
    assert load([], **target).relinked and "out of date" not in notes(**target)
    assert flagged(**target) == [("2601.00001", "retraction")]


def test_corrections_add_up_until_they_are_cleared(either_target, tmp_path, caplog):
    caplog.set_level("INFO")
    load([FIRST, SECOND], overrides=sheet(tmp_path / "one.csv", MOONS_APART), **either_target)
    load([], overrides=sheet(tmp_path / "two.csv", QUEUES_APART), **either_target)
    assert twice_cited(**either_target) == set() and "the sheets lack 1 kept decision" in caplog.text
    assert not load([], overrides=sheet(tmp_path / "empty.csv"), **either_target).relinked
    reversal = sheet(tmp_path / "three.csv", ("same", 2, 1, MOONS.upper(), "", 1, 1, MOONS))
    load([], overrides=[tmp_path / "one.csv", reversal], **either_target)
    assert twice_cited(**either_target) == {MOONS}
    load([], clear_overrides=True, **either_target)
    assert twice_cited(**either_target) == {MOONS, QUEUES}


def test_a_sheet_with_decisions_is_not_overwritten_without_them(tmp_path):
    review, documents = sheet(tmp_path / "review.csv", MOONS_APART), [FIRST, SECOND]
    before = review.read_bytes()
    with pytest.raises(UsageError, match="holds decisions"):
        link(documents, review)
    assert review.read_bytes() == before
    link(documents, review, overrides=review)
    assert twice_cited(data=documents, overrides=review) == {QUEUES}
    load(documents, store=tmp_path / "store", overrides=review)
    link(tmp_path / "store", kept := io.BytesIO(), format="csv")
    assert kept.getvalue() == review.read_bytes()
    review.write_text(review.read_text().replace("representative", "representative,my notes"))
    with pytest.raises(UsageError, match="also an input"):
        link(documents, review, overrides=review)


def test_an_entry_that_once_matched_outlasts_a_reference_that_disputes_it(either_target, files):
    load(FIRST, **files, **either_target)
    load(citing(cited(MOONS, doi="10.5555/other"), number=2), **either_target)
    load([], remove="2601.00002", **either_target)
    assert flagged(**either_target) == [("2601.00001", "retraction")]


def test_a_row_is_kept_with_the_others_for_its_doi(tmp_path):
    rows = notice(MOONS, "10.5555/a1", "Correction"), notice("", "10.5555/a1")
    load(FIRST, store=tmp_path / "store", notices=watch(tmp_path / "list.csv", *rows))
    load(citing(cited(doi="10.5555/a1"), number=2), store=tmp_path / "store")
    assert ("2601.00002", "retraction") in flagged(store=tmp_path / "store")


def test_a_catalogues_entry_is_stored_as_csl_json(tmp_path):
    (tmp_path / "a.bib").write_text(
        f"@article{{moons, title={{{MOONS}}}, author={{Roe, Jane}}, "
        f"journal={{Icarus}}, year=2020, doi={{10.5555/a1}}}}"
    )
    load(FIRST, store=tmp_path / "store", catalogs=tmp_path / "a.bib")
    ((text,),) = query(
        f"SELECT ?text {{ GRAPH <{BASE}graph/brought> {{ ?entry p2r:entryText ?text }} }}",
        store=tmp_path / "store",
    ).rows
    assert json.loads(text) == {
        "id": "moons",
        "citation-key": "moons",
        "type": "article-journal",
        "title": MOONS,
        "author": [{"family": "Roe", "given": "Jane"}],
        "container-title": "Icarus",
        "DOI": "10.5555/a1",
        "issued": {"date-parts": [[2020]]},
        "custom": {"line": 1},
    }


@pytest.mark.parametrize("prune", [False, True])
def test_a_dumps_next_release_replaces_what_it_brought_and_the_owners_stays(
    either_target, tmp_path, files, prune
):
    mine = watch(tmp_path / "mine.csv", notice(QUEUES, "10.5555/b1", "Correction"))
    same = sheet(tmp_path / "same.csv", ("same", *QUEUES_APART[1:]))
    dump([FIRST, SECOND], tmp_path / "1", overrides=sheet(tmp_path / "apart.csv", QUEUES_APART), **files)
    dump([FIRST, SECOND, citing(number=4, as_of="2026-09-01T00:00:00Z")], tmp_path / "2", overrides=same)
    load(tmp_path / "1", notices=mine, **either_target)
    assert {kind for _, kind in flagged(**either_target)} == {"retraction", "correction"}
    assert twice_cited(**either_target) == {MOONS}
    load(tmp_path / "2", prune=prune, **either_target)
    assert flagged(**either_target) == [("2601.00001", "correction"), ("2601.00002", "correction")]
    assert not load(tmp_path / "1", **either_target).relinked


def test_a_dump_of_other_papers_withdraws_nothing(tmp_path, files):
    dump(FIRST, tmp_path / "one", **files)
    dump(THIRD, tmp_path / "other")
    for name in ("one", "other"):
        load(tmp_path / name, store=tmp_path / "store")
    assert flagged(store=tmp_path / "store") == [("2601.00001", "retraction")]


@pytest.mark.parametrize(
    ("words", "victim"),
    [
        ("export rdf -o rdf/all.ttl", "rdf/all.ttl"),
        ("query q.rq -d in.json -o q.rq", "q.rq"),
        ("ask most-cited --store db -o db/pith2rdf-store.json", "db/pith2rdf-store.json"),
        ("query ASK{} --store db -o db/CURRENT", "db/CURRENT"),
        ("ask flagged -d in.json --notices list.csv -o list.csv", "list.csv"),
        ("validate rdf --report rdf/all.ttl", "rdf/all.ttl"),
        ("diff in.json in.json -o in.json", "in.json"),
    ],
)
def test_no_output_destroys_an_input(tmp_path, monkeypatch, files, words, victim):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rdf").mkdir()
    (tmp_path / "q.rq").write_text("ASK {}")
    pith2rdf.convert(write(tmp_path / "in.json", FIRST), "rdf/all.ttl")
    if "db" in words:
        load(FIRST, store="db")
    before = (tmp_path / victim).read_bytes()
    assert "name another output" in run(*words.split(), expect=2).stderr
    assert (tmp_path / victim).read_bytes() == before


def test_any_sequence_answers_as_a_fresh_load_or_says_what_was_not_looked_up(either_target, tmp_path, caplog):
    chance = Random(20)
    references = [
        cited(MOONS),
        cited(MOONS, doi="10.5555/a2"),
        cited(QUEUES, doi="10.5555/b1"),
        cited(QUEUES),
        cited(SLEEP),
        cited(doi="10.5555/c1"),
    ]
    entries = [(MOONS, 2020, "10.5555/a1"), (SLEEP, 2020, "10.5555/c1"), (QUEUES, 2020, "10.5555/b1")]
    rows = [notice(title, doi, kind) for title, _, doi in entries for kind in ("Retraction", "Correction")]
    held, brought, compared = {}, {"overrides": []}, 0
    for step in range(1, 25):
        offered = {
            number: citing(*chance.sample(references, 3), number=number, as_of=f"2026-08-{step:02}T00:00:00Z")
            for number in chance.sample(range(1, 5), 2 if step == 1 else chance.randrange(3))
        }
        options = {"prune": bool(offered) and chance.random() < 0.15}
        gone = [number for number in list(held)[1:] if number not in offered and chance.random() < 0.15]
        if chance.random() < 0.4:
            options["catalogs"] = catalog(tmp_path / f"{step}.jsonl", *chance.sample(entries, 2))
        if chance.random() < 0.4:
            options["notices"] = watch(tmp_path / f"{step}.csv", *chance.sample(rows, 3))
        if chance.random() < 0.25:
            row = (
                chance.choice(["same", "different"]),
                chance.randrange(1, 5),
                chance.randrange(1, 4),
                *QUEUES_APART[3:],
            )
            options["overrides"] = sheet(tmp_path / f"{step}.sheet.csv", row)
            brought["overrides"].append(options["overrides"])
        elif chance.random() < 0.1:
            options["clear_overrides"], brought["overrides"] = True, []
        brought |= {kind: options[kind] for kind in ("catalogs", "notices") if kind in options}
        held = {n: one for n, one in held.items() if n not in gone and not options["prune"]} | offered
        options |= {"remove": [f"2601.{number:05}" for number in gone], **either_target}
        for _ in range(chance.choice([0, 0, 1, 2]) if step > 1 else 0):
            load_failing_at(chance.randrange(8), list(offered.values()), **options)
        caplog.clear()
        load(list(offered.values()), **options)
        assert "did not end" not in caplog.text
        if "give that catalogue again" in caplog.text or "give that list again" in caplog.text:
            continue
        with (
            pith2rdf.connect(**source(either_target)) as store,
            pith2rdf.connect(data=held.values(), **brought) as fresh,
        ):
            answers = [
                [one.ask(name).rows for name in ("most-cited", "flagged", "unchecked")]
                for one in (store, fresh)
            ]
        assert answers[0] == answers[1], step
        compared += 1
    assert compared >= 8


def later(*numbers):
    return [citing(number=number, as_of="2026-09-01T00:00:00Z") for number in numbers]


@pytest.mark.parametrize("brings", [False, True])
def test_an_earlier_release_brings_nothing_back_however_the_dump_has_grown(tmp_path, files, brings, caplog):
    dump(FIRST, tmp_path / "1", **files)
    dump([FIRST, *later(4, 5)], tmp_path / "2", catalogs=files["catalogs"] if brings else None)
    for name in "121":
        load(tmp_path / name, store=tmp_path / "store")
    assert flagged(store=tmp_path / "store") == [] and "the store has a later release" in caplog.text
    load(tmp_path / "1", store=tmp_path / "store", force=True)
    assert flagged(store=tmp_path / "store") == [("2601.00001", "retraction")]


def test_of_two_releases_that_a_bulk_loader_was_given_the_later_counts(tmp_path, files, servers):
    server = servers(Oxigraph)
    same = sheet(tmp_path / "same.csv", ("same", *QUEUES_APART[1:]))
    dump([FIRST, SECOND], tmp_path / "1", overrides=sheet(tmp_path / "apart.csv", QUEUES_APART), **files)
    dump([FIRST, SECOND, *later(4)], tmp_path / "2", overrides=same)
    text = b"".join(gzip.decompress(file.read_bytes()) for file in tmp_path.glob("?/data/*.nq.gz"))
    httpx.post(server.graph_store, content=text, headers={"Content-Type": "application/n-quads"})
    load([], endpoint=server.endpoint, graph_store=server.graph_store)
    assert flagged(endpoint=server.endpoint) == [] and QUEUES in twice_cited(endpoint=server.endpoint)


def test_a_load_leaves_the_warning_of_another_that_failed_meanwhile(servers, monkeypatch):
    server, send = servers(Oxigraph), Delivery.send
    where = {"endpoint": server.endpoint, "graph_store": server.graph_store}
    load(FIRST, **where)

    def overtaken(delivery, store):
        monkeypatch.setattr(Delivery, "send", send)
        assert load_failing_at(1, SECOND, **where)
        send(delivery, store)

    monkeypatch.setattr(Delivery, "send", overtaken)
    load(FIRST, **where)
    assert "(record/2601.00002)" in notes(**where)


def test_a_stores_review_sheet_can_be_written_again_and_warns_of_an_unfinished_load(tmp_path, caplog):
    store, review = tmp_path / "store", tmp_path / "review.csv"
    load([FIRST, SECOND], store=store, overrides=sheet(review, MOONS_APART))
    assert load_failing_at(1, THIRD, store=store)
    link(store, review)
    assert "different" in review.read_text() and "did not end" in caplog.text
    with pytest.raises(UsageError, match="holds decisions"):
        link(store, sheet(review, QUEUES_APART))
    with pytest.raises(pith2rdf.StoreError, match="under the base"):
        link(store, io.BytesIO(), base="https://example.org/")


def test_a_contradiction_names_the_kept_decision(tmp_path):
    chain = [("same", 1, 1, MOONS, "", 3, 1, SLEEP), ("same", 2, 2, QUEUES, "", 3, 1, SLEEP)]
    load([FIRST, SECOND, THIRD], store=tmp_path / "store", overrides=sheet(tmp_path / "one.csv", *chain))
    apart = sheet(tmp_path / "two.csv", ("different", 1, 1, MOONS, "", 2, 2, QUEUES))
    with pytest.raises(pith2rdf.InputError, match=r"'same' for .*2601.00003.* in the stored link decisions"):
        load([], store=tmp_path / "store", overrides=apart)


def test_a_list_that_takes_the_place_of_one_in_a_file_with_links_is_warned_of(tmp_path, files, caplog):
    pith2rdf.convert(FIRST, tmp_path / "all.ttl", links=True, **files)
    other = watch(tmp_path / "other.csv", notice(SLEEP, "10.5555/c1"))
    assert not pith2rdf.ask("flagged", data=tmp_path / "all.ttl", notices=other).rows
    assert "this run loses 1 notice from list.csv" in caplog.text


def test_links_in_a_graph_of_ones_own_are_refused_or_named(tmp_path):
    store, mine, name = tmp_path / "store", tmp_path / "mine.ttl", "https://example.org/mine"
    load(FIRST, store=store)
    mine.write_text(f"<{BASE}links> <http://www.w3.org/ns/prov#wasDerivedFrom> <{BASE}other> .")
    with pytest.raises(pith2rdf.InputError, match="would change the answers"):
        load(mine, store=store, graph=name)
    # Format 1 accepted it.
    pyoxigraph.Store(store).update(
        f"INSERT DATA {{ GRAPH <{name}> {{ {mine.read_text()} }} }} ; ADD <{name}> TO DEFAULT"
    )
    with pytest.raises(pith2rdf.StoreError, match=f"--graph {name}"):
        load([], store=store)
    mine.write_text("")
    assert load(mine, store=store, graph=name).relinked
