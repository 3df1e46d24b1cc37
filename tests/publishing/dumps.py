"""What the tests of dumps share. Files are read back with other code than wrote them."""

import gzip
from hashlib import sha256

from pyoxigraph import RdfFormat, parse
from rdflib import Graph

from examples.builder import observation, paper, record
from tests.factory import LICENSE, TEST_KEY

BASE = "https://example.org/id/"
TITLE = 'A "dump" </script><script>alert(1)</script> \\ & {{ 7 * 7 }}\né'
SHARD_BYTES = 200_000
OPTIONS = {
    "base": BASE,
    "license": LICENSE,
    "title": TITLE,
    "description": "Compilers <b>only</b>.",
    "publisher": "Example & Co",
    "publisher_url": "https://example.org/",
    "version": "2 β/x",
    "previous_version": "javascript:alert(1)",
    "issued": "2026-08-31",
    "formats": ["jsonld", "turtle"],
    "shard_size": SHARD_BYTES / 10**6,
    "trust_keys": [TEST_KEY],
}
BRACKETED_DOI = "10.1002/1234-5678(200001)41:2<224::aid-x70>3.0.co;2-z"


def awkward_record():
    about = paper("hep-th/0205002", 'A <b> "quoted" \\ title> <x> .\r\n\u2028\x85 😀')
    cited = [
        observation(about, 1, "Ends like a graph <urn:x> .", doi=BRACKETED_DOI),
        observation(about, 2, "=1+1", doi="10.1109/CGO51591.2021.9370308"),
    ]
    return record(about, cited, as_of="2026-08-19T00:35:00.5Z")


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def quads_in(*paths):
    return [
        quad
        for path in paths
        for quad in parse(gzip.decompress(path.read_bytes()), RdfFormat.from_extension(path.suffixes[-2][1:]))
    ]


def triples_in(*paths):
    return {quad.triple for quad in quads_in(*paths)}


def description_of(folder):
    return Graph().parse(
        data=(folder / "dataset.ttl").read_bytes(), publicID="https://host.example/r/dataset.ttl"
    )


def renew_checksums(folder):
    files = {name: content for name, content in snapshot(folder).items() if not name.startswith("SHA256SUMS")}
    lines = (f"{sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    (folder / "SHA256SUMS").write_text("".join(lines))


def edit(path, old, new):
    packed = path.suffix == ".gz"
    content = gzip.decompress(path.read_bytes()) if packed else path.read_bytes()
    assert old in content
    content = content.replace(old, new, 1)
    path.write_bytes(gzip.compress(content) if packed else content)
