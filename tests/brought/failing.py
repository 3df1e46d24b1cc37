"""Loads that fail at a chosen write."""

import shutil
from contextlib import ExitStack, suppress
from itertools import count
from unittest.mock import patch

import httpx

import pith2rdf
from pith2rdf.stores import cache, embedded, local, rebuilding
from pith2rdf.stores.remote import RemoteStore

_EMBEDDED_WRITES = (
    (local.LocalStore, "update"),
    (local, "add_chunks"),
    (rebuilding, "add_chunks"),
    (rebuilding, "commit"),
    (embedded, "_write_marker"),
    (cache.Cache, "write"),
)


class Killed(BaseException):
    pass


def load_failing_at(write, inputs, **options):
    """Whether it failed. A server keeps the first half of the upload that fails."""
    numbers, request = count(), RemoteStore._request

    def or_die(function):
        def counted(*arguments):
            if next(numbers) == write:
                raise Killed
            return function(*arguments)

        return counted

    def half(store, method, url, **sent):
        if method != "GET" and url != store.name and next(numbers) == write:
            if lines := sent.get("content", b"").splitlines(keepends=True):
                request(store, method, url, **sent | {"content": b"".join(lines[: len(lines) // 2])})
            raise Killed
        return request(store, method, url, **sent)

    with ExitStack() as patches, suppress(Killed):
        if "store" in options:
            for owner, name in _EMBEDDED_WRITES:
                patches.enter_context(patch.object(owner, name, or_die(getattr(owner, name))))
        else:
            patches.enter_context(patch.object(RemoteStore, "_request", half))
        pith2rdf.load(inputs, **options)
        return False
    return True


def saved(target, folder):
    """A function that puts an embedded store or an Oxigraph server back as it is now, with no linking."""
    if "store" in target:
        shutil.copytree(target["store"], folder)
        return lambda: (shutil.rmtree(target["store"]), shutil.copytree(folder, target["store"]))
    address, nquads = target["graph_store"], "application/n-quads"
    text = httpx.get(address, headers={"Accept": nquads}).raise_for_status().content
    return lambda: (
        httpx.delete(address).raise_for_status(),
        httpx.post(address, content=text, headers={"Content-Type": nquads}).raise_for_status(),
    )
