"""The files that go with a dump's data: its description, pages, vocabulary, queries and checksums."""

from hashlib import sha256
from pathlib import Path

from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import CHECKSUMS, SIGNATURE, spell_checksums
from pith2rdf.dumps.signing import SecretKey
from pith2rdf.publishing.description import Description
from pith2rdf.publishing.examples import with_examples
from pith2rdf.publishing.ontology_page import ontology_page
from pith2rdf.questions.catalogue import QUESTIONS


def write_companions(draft: Path, description: Description, key: SecretKey | None) -> None:
    texts = {
        layout.DESCRIPTION: description.turtle(),
        layout.LANDING_PAGE: description.landing_page(),
        layout.CITATION_FILE: description.citation_file(),
        layout.GIT_ATTRIBUTES: "# Git must keep every byte, or the checksums would fail.\n* -text\n",
        layout.ONTOLOGY_PAGE: ontology_page(),
        **{name: path.read_text("utf-8") for name, path in layout.COPIES.items()},
        **{
            layout.QUERY.format(name): with_examples(
                question.text(description.iris), description.contents.examples
            )
            for name, question in QUESTIONS.items()
        },
    }
    files = {name: text.encode() for name, text in texts.items()}
    digests = {name: sha256(content).hexdigest() for name, content in files.items()}
    files[CHECKSUMS] = spell_checksums(
        digests | {file.name: file.sha256 for file in description.contents.files}
    )
    if key:
        files[SIGNATURE] = key.sign(files[CHECKSUMS])
    for name, content in files.items():
        (draft / name).parent.mkdir(exist_ok=True)
        (draft / name).write_bytes(content)
