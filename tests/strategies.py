"""Generated documents: well-formed ones with awkward values, and ones changed at random."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone

from hypothesis import strategies as st

from examples import builder
from tests import factory

AWKWARD_TEXT = [
    'a "quoted" back\\slash, \\n and \\u0041',
    "line\nbreaks\r\nof\revery\u2028kind\x85\tand a tab",
    r"$\alpha^{2}$-{BERT}: 100\% \emph{TeX}",
    "emoji 🧪👩‍🔬 and \U0010fffd",
    "עברית ثم العربية \u202e",
    '"""ends in a quote"',
    "  padded  ",
    "=1+1",
    "<script>alert(1)</script>",
    "@id",
    "\x7f\x9b2J",
]
AWKWARD_DOIS = [
    "10.1002/1234-5678(200001)41:2<224::AID-X70>3.0.CO;2-Z",
    "10.1580/1080(2004)15[231:ab]2.0.co;2",
    "10.1000/a#b?c",
    "10.1000/50%x",
    "10.1000/50%2Fx",
    "10.1000/../a/./b.",
    '10.1000/straße"{|}\\^`',
]
AWKWARD_VALUES = [
    *(None, True, 0, -1, 2**53, 2**70, 1e-7, 1.0, [], {}, [None], [[]], {"@id": "x"}, {"": {"\x02": 1e22}}),
    *(
        "",
        " ",
        ".",
        "..",
        "a/b",
        "%",
        "\x00",
        "\ufffe",
        "\ud800",
        "_:b",
        "p2r:x",
        "Work",
        "signed",
        "measured",
    ),
    *("2026-08-19", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59.9999999-15:00", "0001-01-01T00:00:00Z"),
    *("2026-08-19 00:35:00.5z", "2026-02-30T00:00:00Z", "2016-12-31T23:59:60Z", "2026-08-19T00:35:00-0000"),
    *("math.GT/0309136v2", "2401.00001v0", "10.48550/arXiv.2506.20807", "10.48550/arxiv.x", "10.1000/İ"),
    *("//host", "/a b", "/a/..?b", "https://", "http://[::1]/.#", "javascript:alert(1)", "https://é.example"),
    *("record_created", "graph_snapshot", "inbound_itemization", "pith:2026:" + "A" * 26),
    *AWKWARD_TEXT[:3],
    *AWKWARD_DOIS,
]


def places(value, path=()):
    """The path of everything inside a JSON value."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, step)
            yield from places(inner, (*path, step))


def at(value, path):
    for step in path:
        value = value[step]
    return value


def changed(document, path, value):
    copy = deepcopy(document)
    at(copy, path[:-1])[path[-1]] = deepcopy(value)
    return copy


def mutate(document, random):
    """A copy with one value replaced, removed, repeated or added."""
    copy = deepcopy(document)
    every = list(places(copy))
    *way, step = random.choice(every)
    owner = at(copy, way)
    value = deepcopy(
        random.choice(AWKWARD_VALUES) if random.random() < 0.7 else at(copy, random.choice(every))
    )
    match random.randrange(5):
        case 0:
            del owner[step]
        case 1 if isinstance(owner, list):
            owner.append(deepcopy(owner[step]))
        case 1:
            owner[random.choice([text for text in AWKWARD_VALUES if isinstance(text, str)])] = value
        case _:
            owner[step] = value
    return copy


def full_record():
    """A record with a value in every field."""
    about, other = builder.paper("2401.00001", "Citing"), builder.paper("2301.00002", "Cited", version=2)
    work = {
        "year": 2023,
        "venue": "A Venue",
        "work_id": "w1",
        "metadata_source": "pith",
        "resolver": "arxiv_id",
    }
    identifiers = {"arxiv_id": "2301.00002", "doi": "10.1000/cited", "cited_paper": other}
    outbound = [
        builder.observation(
            about, 1, "Cited", status="verified_exact", events=[{"type": "retraction"}], **work, **identifiers
        ),
        builder.observation(about, 2, "A Book", doi="10.1000/book"),
        builder.observation(about, 3),
    ]
    inbound = [builder.observation(builder.paper("2501.00003", "Later"), 9, "Citing", cited_paper=about)]
    built = builder.record(about, outbound, inbound)
    built["external_citation_measurements"] = [{"source": "an index", "count": 3}]
    return builder.seal(built)


def _optional(values):
    return st.none() | values


texts = st.sampled_from(AWKWARD_TEXT) | st.text(st.characters(codec="utf-8"), max_size=12)
_words = texts.filter(bool)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
_items = st.lists(json_values, max_size=2)
_zones = st.sampled_from([UTC, timezone(timedelta(hours=5, minutes=30)), timezone(timedelta(hours=-11))])
_moments = st.datetimes(datetime(1991, 1, 1), datetime(2026, 1, 1), timezones=_zones).map(datetime.isoformat)
# Few ids, so that documents meet and disagree.
_arxiv_ids = st.sampled_from(["2401.00001", "2401.00002", "hep-th/0205002", "math.GT/0309136"])
_dois = st.sampled_from([*AWKWARD_DOIS, "10.48550/arXiv.2401.00002"]) | texts.map("10.1000/".__add__) | texts


def papers(ids=_arxiv_ids):
    return st.builds(builder.paper, ids, _optional(texts), _moments, st.integers(1, 3), _moments)


def observations(citing, cited, other_states=_words):
    return st.builds(
        builder.observation,
        citing,
        st.integers(0, 3),
        _optional(texts),
        cited_paper=cited,
        status=st.sampled_from(builder.STATES) | other_states,
        checked=st.booleans(),
        events=_items,
        seen=_moments,
        year=_optional(st.integers(-(2**53), 2**53)),
        doi=_optional(_dois),
        arxiv_id=_optional(_arxiv_ids | texts),
        work_id=_optional(texts),
        venue=_optional(texts),
    )


@st.composite
def records(draw, ids=_arxiv_ids):
    about = draw(papers(ids))
    outbound = draw(st.lists(observations(st.just(about), _optional(papers())), min_size=1, max_size=3))
    inbound = draw(st.lists(observations(papers(), st.just(about)), max_size=1))
    built = builder.record(about, outbound, inbound, as_of=draw(_moments), category=draw(texts))
    built["external_citation_measurements"] = draw(_items)
    draw(st.sampled_from([built, built["paper"], outbound[0]["citation"]]))["new"] = draw(json_values)
    built["links"]["evidence"] = draw(st.just("/evidence") | texts)
    return builder.seal(built)


def bundles(ids=_arxiv_ids):
    """They verify with `factory.TEST_KEY`."""
    return st.builds(
        factory.bundle,
        ids,
        texts,
        version=st.integers(1, 3),
        submitted=_moments,
        built_at=_moments,
        category=texts,
        license=st.just(factory.LICENSE) | texts,
        claims=st.lists(st.builds(factory.claim, texts), max_size=2),
        findings=st.lists(st.builds(factory.finding, note=texts, detected_doi=_dois), max_size=2),
        events=st.lists(st.builds(factory.event, _words, json_values), max_size=1),
        corrections=_items,
        timestamp_proofs=_items,
    )


documents = records() | bundles()
