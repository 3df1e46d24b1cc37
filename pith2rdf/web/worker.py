"""A process that holds the store open and runs one job at a time."""

import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING

from pith2rdf.errors import OutputError, QueryError, StoreError, UsageError
from pith2rdf.reporting import log
from pith2rdf.stores.checkpoints import remove_checkpoint
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.federation import deny_sockets
from pith2rdf.web.limits import MIB
from pith2rdf.web.replies import Refusal, Reply, too_large
from pith2rdf.web.site import Site
from pith2rdf.workers import follow_parent

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = Callable[[LocalStore, Site], Reply]
"""It has to pickle: a partial of a module's function."""


def work(site: Site, pipe: "Connection", scratch: str) -> None:
    """Its temporary files go into `scratch`, which the server removes, since a killed worker cannot."""

    def tidy() -> None:
        shutil.rmtree(scratch, ignore_errors=True)
        remove_checkpoint(site.folder)

    deny_sockets()
    follow_parent(tidy)
    tempfile.tempdir = scratch
    # An answer's notes go on its page.
    log.disabled = True
    if sys.platform != "win32":
        import resource

        # Anyone can crash a worker with a deeply nested query, and must not fill the disk that way.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        with open_embedded(site.folder) as store:
            store.has_joins = site.links
            pipe.send(None)
            while True:
                pipe.send(outcome_of(pipe.recv(), store, site))
    except StoreError as error:
        print(f"error: {error}", file=sys.stderr)
    except (EOFError, ConnectionError):
        # The server was killed, and the thread that follows it ends this process.
        threading.Event().wait()


def outcome_of(job: Job, store: LocalStore, site: Site) -> Reply | Refusal:
    try:
        reply = job(store, site)
    except Refusal as refusal:
        return refusal
    except (OutputError, QueryError, UsageError) as error:
        return Refusal(400, str(error))
    except Exception:
        traceback.print_exc()
        return Refusal(500, "The server failed to answer. Its standard error has the cause.")
    return too_large(site.limits.size) if len(reply.body) > site.limits.size * MIB else reply
