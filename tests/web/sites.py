"""Servers as a user starts them, and a corpus of what is hard to serve."""

import subprocess
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, asynccontextmanager, contextmanager
from random import Random
from tempfile import TemporaryFile
from unittest.mock import patch

import httpx
import psutil
import uvicorn

import pith2rdf
from examples import invented
from examples.build import RECORDS
from examples.builder import observation, paper, record
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.web.replies import Refusal
from pith2rdf.web.worker import outcome_of
from tests import factory
from tests.conftest import COMMAND

BASE = "https://w3id.org/pith2rdf/id/"
HTML = {"Accept": "text/html"}
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"

HOSTILE_TITLES = [
    '</title></text></svg><script>document.title="run"</script><img src=x onerror=alert(1)>',
    '=HYPERLINK("x") & "quotes" </textarea> {{ 7 * 7 }}',
    "javascript:alert(1)",
    "W" * 400,
    "\u202eعنوان 標題標題標題標題標題標題標題標題標題標題標題標題標題標題標題標題標題 🙂",
]
CHINESE = "基于BERT的中文文本分类研究"
BODY_TEXT = (
    "As we showed in the previous section, the ice is thin. We then measure it again, as Figure 3 shows."
)
AWKWARD_DOIS = [
    "10.1002/1234-5678(200001)41:2<224::aid-x70>3.0.co;2-z",
    "10.1580/1080(2004)15[231:ab]2.0.co;2",
    "10.1000/a#b?c",
    "10.1000/50%x",
    "10.1000/a%2fb",
    "10.1000/../up",
    "10.1000/é",
]
HOSTILE, HUB, FLAGGED, ALTERED = "2401.00001", "2402.00001", "2403.00001", "2404.00001"
FIRST, SECOND, THIRD = "2406.00001", "2406.00002", "2406.00003"
UNEXAMINED, EXAMINED, FAULTED = "2405.00001", "2405.00002", "2405.00003"


class Site(httpx.Client):
    def query(self, text, accept="application/sparql-results+json", **options):
        return self.post("/sparql", data={"query": text}, headers={"Accept": accept}, **options)

    def values(self, text):
        reply = self.query(text)
        assert reply.status_code == 200, reply.text
        return [term["value"] for row in reply.json()["results"]["bindings"] for term in row.values()]

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
        return [child for child in alive if "--multiprocessing-fork" in child.cmdline()]

    def errors(self):
        self.log.seek(0)
        return self.log.read().decode()


@contextmanager
def served(*arguments, program=COMMAND, **options):
    command = [*program, "serve", "--port", "0", *map(str, arguments)]
    with (
        TemporaryFile("a+b") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, **options) as process,
    ):
        address = process.stdout.readline().strip()
        with Site(base_url=address, timeout=120, trust_env=False) as site:
            site.process, site.log, site.address = process, log, address
            try:
                assert address, site.errors()
                yield site
            finally:
                process.terminate()
                process.wait()
            assert "Traceback" not in site.errors()


class _NoWorkers(ExitStack):
    """Stands in for a pool, and does each job itself."""

    def __init__(self, site, most_waiting):
        super().__init__()
        self._arguments = self.enter_context(open_embedded(site.folder)), site

    def wait_until_ready(self):
        pass

    @asynccontextmanager
    async def answering(self, job, has_left, is_shared):
        if isinstance(outcome := outcome_of(job, *self._arguments), Refusal):
            raise outcome
        yield outcome


@contextmanager
def served_here(**options):
    """By a thread, for tests of the data rather than the processes, which take seconds to start."""
    address, servers, startup = Future(), [], uvicorn.Server.startup

    def noting(server, sockets):
        servers.append(server)
        return startup(server, sockets)

    with patch("pith2rdf.web.editions.Pool", _NoWorkers), ThreadPoolExecutor(1) as thread:
        try:
            with patch.object(uvicorn.Server, "startup", noting):
                serving = thread.submit(pith2rdf.serve, port=0, on_listening=address.set_result, **options)
                wait([address, serving], return_when="FIRST_COMPLETED")
            with Site(base_url=address.result(0), timeout=120, trust_env=False) as site:
                site.address = address.result()
                yield site
        finally:
            for server in servers:
                server.should_exit = True
            serving.result()


def _title(number):
    chance = Random(number)
    words = ("".join(chance.choices("aeioulnrstdkm", k=chance.randint(3, 9))) for _ in range(9))
    return f"{' '.join(words).capitalize()} study"


def _hub():
    """100 references and 100 citers, both capped. The last reference has a notice."""
    hub = paper(HUB, "A Paper with Full Lists")
    references = [
        observation(hub, n, _title(n), doi=f"10.1000/{n}", checked=n % 3 == 0) for n in range(1, 100)
    ] + [observation(hub, 100, "A Withdrawn Result", doi="10.1000/gone", events=[{"type": "<b>retraction"}])]
    citers = [
        observation(paper(f"2501.{n:05}", _title(1000 + n)), 1, hub["title"], cited_paper=hub)
        for n in range(100)
    ]
    return record(hub, references, citers, total=130, total_inbound=250)


def write_awkward(folder):
    hostile, flagged = paper(HOSTILE, HOSTILE_TITLES[0]), paper(FLAGGED, "A Paper Checked Too Early")
    references = [
        *({"title": title} for title in HOSTILE_TITLES),
        *({"title": _title(2000 + n), "doi": doi} for n, doi in enumerate(AWKWARD_DOIS)),
        {"title": "An Old Preprint", "arxiv_id": "hep-th/0205002"},
        {"title": "A Slash in Its Id", "work_id": "a/b\nc", "status": 'new"><i>state'},
    ]
    altered = factory.citing(arxiv_id_of_paper=ALTERED)
    altered["paper"]["title"] = "Changed After Sealing"
    return factory.write(
        folder / "awkward.jsonl",
        record(hostile, [observation(hostile, n, **fields) for n, fields in enumerate(references, 1)]),
        _hub(),
        record(flagged, [observation(flagged, 1, "A Withdrawn Result", doi="10.1000/gone", checked=True)]),
        altered,
        factory.bundle(UNEXAMINED, "No Detector Ran"),
        factory.bundle(EXAMINED, "A Detector Ran", detectors=[factory.detector_run(findings_count=0)]),
        factory.bundle(
            FAULTED,
            "A Detector Found Something",
            detectors=[factory.detector_run()],
            findings=[factory.finding()],
        ),
    )


def write_noticed(folder):
    """A source: the examples, their catalogue and list, and records with each kind of link."""
    first, second = paper(FIRST, "The First Survey of Moons"), paper(SECOND, "The Second Survey of Moons")
    third = paper(THIRD, "Ocean Currents Beneath the Ice of Europa")
    awkward = '=1+1, "Volcanoes" and;\ttheir <b>plumes</b>\nin Io\'s thin atmosphere'
    retraction = {"type": "retraction", "date": "2026-02-03", "source": "crossref"}
    lists = {
        FIRST: [
            {"title": "Tidal heating of icy moons", "doi": "10.5555/tides", "events": [retraction]},
            {"title": "Magnetic induction inside Ganymède", "year": 2020},
            {"title": awkward},
            {"title": "Craters", "doi": "10.5555/craters"},
            {"title": "Rings", "doi": "10.5555/rings", "arxiv_id": "1802.04750"},
            {"title": "Dust", "work_id": "dust"},
            {"title": "Another Work", "doi": "10.5555/other", "status": "metadata_mismatch", "checked": True},
            {"title": "Deep learning"},
            {"title": "Geysers of Enceladus and their salts", "doi": "10.5555/geysers"},
        ],
        SECOND: [
            {"title": "Tidal Heating of Icy Moons."},
            {"title": "Magnetic inducton inside Ganymède", "year": 2020},
            {"title": awkward},
            {"title": "On craters", "doi": "10.5555/craters."},
            {"title": "On rings", "doi": "10.5555/rings"},
            {"title": "On dust", "work_id": "dust", "doi": "10.5555/dust"},
            {"title": "Ocean Currents"},
            {"title": "Tidal heating of icy moons", "doi": "10.5555/tides"},
        ],
        THIRD: [
            {"title": "Water jets at a small moon", "doi": "10.5555/jets", "events": [{"type": "erratum"}]},
            {"doi": "10.5555/tides"},
            {"title": CHINESE},
            {"title": BODY_TEXT},
        ],
    }
    inbound = {THIRD: [observation(second, 7, "Ocean Currents", cited_paper=third)]}
    records = [
        record(
            one,
            [observation(one, n, **fields) for n, fields in enumerate(lists[one["arxiv_id"]], 1)],
            inbound.get(one["arxiv_id"], ()),
        )
        for one in (first, second, third)
    ]
    (sheet := folder / "overrides.csv").write_text(
        "decision,work,other_work\nsame,doi:10.5555/geysers,doi:10.5555/jets\n"
    )
    (catalog := folder / "moons.bib").write_text(
        r"@article{craters, title = {Craters}, doi = {10.5555/craters}, journal = {Icarus \& Co},"
        " author = {van Berg, Anna and {The Crater Team}}}"
    )
    return {
        "data": [
            RECORDS,
            invented.RECORD,
            factory.write(folder / "m.jsonl", *records),
        ],
        "catalogs": [invented.FOLDER / "library.bib", catalog],
        "notices": [invented.FOLDER / "notices.csv"],
        "overrides": sheet,
    }
