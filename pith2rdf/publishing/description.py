"""What a dump says about itself: in DCAT 3 and VoID, and on a landing page with schema.org markup."""

from dataclasses import replace
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from pith2rdf.brought.findings import file_iri
from pith2rdf.dumps import layout
from pith2rdf.dumps.sites import RELEASES
from pith2rdf.mapping.description import timestamp
from pith2rdf.mapping.iris import DEFAULT_BASE, PITH_SITE, Iris, doi_org, part
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.outside.files import Credit
from pith2rdf.publishing.citation_file import citation_file
from pith2rdf.publishing.data_files import Contents
from pith2rdf.publishing.details import SUMMARY, Details
from pith2rdf.publishing.rendering import render
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.works import name_of
from pith2rdf.reporting import counted
from pith2rdf.resources import VERSION

_COMPRESSIONS = {".gz": "application/gzip", ".zst": "application/zstd"}
_ROLES = {
    "documents": "What Pith states: one shard of the documents.",
    "links": "The inferred links.",
    "brought": "What the publisher brought: decisions, and the entries of catalogues and lists that matched.",
    "citations": "Only the stated citations and the works' identifiers.",
    "lean": "The lean graph: a node for each work, and cito:cites between them. Inferred edges are marked.",
    "changes": "What changed since the previous version, a row for each change.",
    "replacements": "What the earlier versions' IRIs of works have become, as pith2rdf infers it.",
    "sources": "The source documents, with their digests and what was verified.",
}
_MOST_IN_MARKUP = 5000
"""Characters of a description. Google's Dataset Search passes over a dataset with more."""
_CAUTIONS = (
    "As Pith cautions, citing a paper does not carry its findings over to the paper that cites it.",
    "The links between references to one work are inferred by pith2rdf, not stated by Pith, and some will be "
    "wrong. They are kept apart from what Pith states, and marked in the lean graph.",
    "Pith caps its lists and knows only the citing papers that it has read, so citations are missing.",
)


def dataset_iri(iris: Iris, version: str) -> str:
    return iris.base + part("", "dataset", version).removeprefix("/")


class Description:
    def __init__(self, details: Details, contents: Contents, iris: Iris, is_signed: bool) -> None:
        self._details, self.contents, self.iris, self._is_signed = details, contents, iris, is_signed
        self._period = [timestamp(moment) or "" for moment in contents.period]
        # Two dumps of one day must not share a name, if they have other data or one follows the other.
        named_by = [*(file.sha256 for file in contents.files), details.previous_version or ""]
        data = sha256("".join(named_by).encode()).hexdigest()
        self.version = details.version or f"{self._period[1][:10]}-{data[:8]}"
        if details.site:
            self._details = replace(details, url=f"{details.site}{RELEASES}/{self.version}/")
        self.iri, self._doi_iri = dataset_iri(iris, self.version), details.doi and doi_org(details.doi)

    def turtle(self) -> str:
        whole = self.contents.whole
        used = {curie.partition(":")[0] for curie in (*whole.classes, *whole.properties)}
        return self._render(
            "dataset.ttl",
            format=f"{layout.FORMAT}{layout.FORMAT_VERSION}",
            prefixes=PREFIXES,
            # https://www.w3.org/TR/void/#vocabularies: a trailing # is dropped, and a trailing / is kept.
            vocabularies=[PREFIXES[prefix].removesuffix("#") for prefix in sorted(used)],
            compression_type=lambda name: _COMPRESSIONS.get(PurePosixPath(name).suffix),
        )

    def landing_page(self) -> str:
        return self._render(
            "index.html",
            markup=self._markup(),
            questions=QUESTIONS,
            layout=layout,
            is_signed=self._is_signed,
            example=name_of(self.contents.examples["WORK"], self.iris),
        )

    def citation_file(self) -> str:
        return citation_file(self._details, self.version)

    def _render(self, template: str, **values: Any) -> str:
        return render(
            template,
            details=self._details,
            contents=self.contents,
            whole=self.contents.whole,
            iris=self.iris,
            has_default_base=self.iris.base == DEFAULT_BASE,
            dataset=self.iri,
            version=self.version,
            period=self._period,
            summary=self._summary(self._details.description),
            doi_iri=self._doi_iri,
            cautions=self._cautions(),
            folder=self._details.url or "",
            source=f"{PITH_SITE}/",
            release=VERSION,
            roles=_ROLES,
            credits=self._credits(),
            **values,
        )

    def _summary(self, own_words: str | None) -> str:
        sizes = {"citation record": self.contents.records, "bundle": self.contents.bundles}
        documents = " and ".join(counted(size, noun) for noun, size in sizes.items() if size)
        return " ".join(filter(None, [own_words, f"{SUMMARY} {documents}."]))

    def _credits(self) -> list[tuple[str, Credit, str]]:
        """The outside files that the links were made with: an IRI, the file, and what was taken from it."""
        catalogs, lists = self.contents.findings
        taken = [(one, "Identifiers, titles and years of the works that it matched.") for one in catalogs] + [
            (one, f"Notices about the works that it matched{f', as of {one.as_of}' if one.as_of else ''}.")
            for one in lists
        ]
        return [(file_iri(self.iris, one.file), one.file, what) for one, what in taken]

    def _cautions(self) -> list[str]:
        failed = counted(self.contents.unverified, "document")
        vouched = f"The publisher kept {failed} that failed verification; the data marks each as failed."
        return [*_CAUTIONS, vouched] if self.contents.unverified else [*_CAUTIONS]

    def _markup(self) -> dict[str, Any]:
        """The context is inline, so that a reader of JSON-LD need fetch nothing."""
        details = self._details
        publisher = {"@type": "Organization", "name": details.publisher, "url": details.publisher_url}
        agent = details.publisher and {key: value for key, value in publisher.items() if value}
        # The publisher's words are what is cut, so that the cautions stay.
        words, cautions = details.description or "", " ".join(self._cautions())
        if len(words) > (room := _MOST_IN_MARKUP - len(f" {self._summary(None)} {cautions}")):
            words = words[: room - 1] + "…"
        markup = {
            "@context": {"@vocab": "https://schema.org/"},
            "@type": "Dataset",
            "@id": self.iri,
            "name": details.title,
            "description": f"{self._summary(words)} {cautions}",
            "identifier": self._doi_iri,
            "version": self.version,
            "url": details.url,
            "license": details.license,
            "publisher": agent,
            "creator": agent,
            "datePublished": details.issued,
            "temporalCoverage": "/".join(self._period),
            "isBasedOn": f"{PITH_SITE}/",
            "distribution": [
                {
                    "@type": "DataDownload",
                    "name": file.name,
                    "contentUrl": (details.url or "") + file.name,
                    "encodingFormat": _COMPRESSIONS.get(PurePosixPath(file.name).suffix, file.media_type),
                    "contentSize": f"{file.size} B",
                    "sha256": file.sha256,
                }
                for file in self.contents.files
            ],
        }
        return {key: value for key, value in markup.items() if value}
