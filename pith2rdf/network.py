"""The one HTTP client: credentials, time-outs, retries, and errors in the server's own words."""

import html
import json
import os
import re
import time
from base64 import b64encode
from collections.abc import Callable, Container, Generator, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import BinaryIO, Self
from urllib.parse import quote, quote_plus

import httpx
from httpx_retries import Retry

from pith2rdf.errors import HttpError, UsageError
from pith2rdf.reporting import counted, log, visible
from pith2rdf.resources import VERSION

ATTEMPTS = 4
FIRST_WAIT = 0.5
"""Seconds before the second attempt; each later wait is twice the last."""
LONGEST_WAIT = 120
"""The longest Retry-After, in seconds, that is sat out."""
CONNECT_TIMEOUT = 10.0
READ_TIMEOUT = 300.0
MAX_REDIRECTS = 5
BUSY = frozenset({429, 502, 503, 504})

_REFUSAL_BYTES = 1 << 16
_REFUSAL_WIDTH = 500
_VARIABLES = "PITH2RDF_USER and PITH2RDF_PASSWORD, or PITH2RDF_TOKEN"
_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError, httpx.ConnectTimeout, httpx.DecodingError)
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)

Verdict = Callable[[httpx.Response], bool]


class StatusError(HttpError):
    """The server answered, with a status that the caller does not accept."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class TooLargeError(HttpError):
    """An answer is longer than the caller allows."""


def check_url(url: str) -> None:
    # Looked for in the text: a "/" or "#" in a password makes a parser take it for a port or a path.
    if re.match(r"(?:[^/]*//)?(?:[^/?#]*@|[^/?#:\[]*:(?!//|\d*(?:[/?#]|$)).*@)", url):
        raise UsageError(
            f"an address may not hold a user name or password: take them out; a store's go in {_VARIABLES}"
        )
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host.encode("idna") and (parsed.port or 0) < 1 << 16:
            return
    raise UsageError(f"{visible(url)}: not a web address; give one like http://localhost:7878/query")


class _Credentials(httpx.Auth):
    """What the environment holds. A password is sent only in the scheme that the server asks for."""

    def __init__(self) -> None:
        self._user, self._password, token, scheme = (
            os.environ.get(f"PITH2RDF_{name}", "") for name in ("USER", "PASSWORD", "TOKEN", "AUTH")
        )
        token, scheme = token.strip(), scheme.lower()
        if token and self._user:
            raise UsageError("both PITH2RDF_TOKEN and PITH2RDF_USER are set; unset one")
        if scheme not in ("", "basic"):
            raise UsageError("PITH2RDF_AUTH can only be 'basic'; unset it to follow the server's challenge")
        if not self._user and (self._password or scheme):
            raise UsageError("PITH2RDF_PASSWORD and PITH2RDF_AUTH need PITH2RDF_USER; set it too")
        if not re.fullmatch("[!-~]*", token) or not (self._user + self._password).isprintable():
            raise UsageError(f"a line break or another stray character is in {_VARIABLES}; remove it")
        basic = b64encode(f"{self._user}:{self._password}".encode()).decode() if self._user else ""
        self.given = bool(token or self._user)
        self.secrets = list(filter(None, (token, basic, self._password)))
        self._basic = f"Basic {basic}"
        self._unasked = f"Bearer {token}" if token else self._basic if scheme else None
        self._asked: dict[bytes, httpx.Auth] = {}

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        server = request.url.netloc
        if self._unasked:
            request.headers["Authorization"] = self._unasked
        if self._unasked or not self._user:
            yield request
            return
        flow = self._asked.get(server, httpx.Auth()).auth_flow(request)
        response = yield next(flow)
        if response.status_code != 401:
            return
        # One header may offer several schemes; httpx reads a Digest challenge only from a header's start.
        offered = ", ".join(response.headers.get_list("www-authenticate"))
        challenges = re.split(r',\s*(?=[\w-]+(?:\s+[^\s=]|\s*,|\s*$))(?=(?:[^"]*"[^"]*")*[^"]*$)', offered)
        for challenge in (each for each in challenges if each.lower().startswith("digest ")):
            digest = httpx.DigestAuth(self._user, self._password)
            flow = digest.auth_flow(request)
            next(flow)
            response.headers["www-authenticate"] = challenge
            try:
                signed = flow.send(response)
            except (KeyError, ValueError, NotImplementedError, httpx.ProtocolError):
                continue  # An algorithm or a qop that httpx lacks: the next challenge may do.
            self._asked[server] = digest
            yield signed
            return
        if any(each.lower().startswith("basic") for each in challenges):
            self._asked[server] = httpx.BasicAuth(self._user, self._password)
            yield from self._asked[server].auth_flow(request)


class Http:
    """Requests at least `pause` seconds apart. Any may be sent twice, so none may do harm if repeated."""

    def __init__(self, credentials: bool = False, pause: float = 0.0) -> None:
        self._credentials = _Credentials() if credentials else None
        self._pause = pause
        self._next_turn = 0.0
        self._timeout = _timeout()
        try:
            self._client = httpx.Client(
                auth=self._credentials,
                headers={"User-Agent": f"pith2rdf/{VERSION}", "Accept-Encoding": "gzip"},
                timeout=httpx.Timeout(self._timeout, connect=min(CONNECT_TIMEOUT, self._timeout)),
            )
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            # The cause is left out: a proxy's address may hold a password.
            raise HttpError(
                f"cannot set up HTTP ({type(error).__name__}); "
                "check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()

    def request(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        data: Mapping[str, str] | None = None,
        max_bytes: int | None = None,
        accept: Container[int] = (),
        is_final: Verdict = lambda response: False,
        into: BinaryIO | None = None,
    ) -> httpx.Response:
        """The answer, read whole. A status that is neither 2xx nor in `accept` raises `StatusError`.

        A busy status is tried again, unless it lacks Retry-After and `is_final` says so of the answer.
        With `into`, the body of a success is written there instead.
        """
        check_url(url)
        # Given `params`, httpx would drop the query that the address has already.
        address = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
        request = self._client.build_request(method, address, headers=headers, content=content, data=data)
        for _ in range(MAX_REDIRECTS + 1):
            response, redirect = self._persist(request, max_bytes, accept, is_final, into)
            if response.is_success or response.status_code in accept:
                return response
            if redirect is None:
                raise self._refusal(response)
            # httpx turns a redirected PUT or POST into a GET, whose 200 would pass for success.
            if redirect.method != request.method or not _same_server(request.url, redirect.url):
                target = self._place(redirect.url)
                raise self._refusal(response, f"it points to {target}; if you trust that address, use it")
            request = redirect
        raise self._refusal(response, f"gave up after {MAX_REDIRECTS} redirects; check the address")

    def _persist(
        self,
        request: httpx.Request,
        max_bytes: int | None,
        accept: Container[int],
        is_final: Verdict,
        into: BinaryIO | None,
    ) -> tuple[httpx.Response, httpx.Request | None]:
        place = self._place(request.url)
        retry = Retry(
            ATTEMPTS - 1,
            backoff_factor=FIRST_WAIT,
            backoff_jitter=0,
            status_forcelist=BUSY,
            retry_on_exceptions=_DROPPED,
        )
        while True:
            wait = retry.backoff_strategy()
            try:
                response, redirect = self._exchange(request, max_bytes, accept, into)
            except (httpx.ReadTimeout, httpx.WriteTimeout):
                # Not repeated: the server may still be working on it.
                raise HttpError(
                    f"{place}: no answer for {self._timeout:g} s; try again, or raise PITH2RDF_TIMEOUT"
                ) from None
            # The last two come from a redirect to something that is no address.
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                cause = self._shown(str(error) or type(error).__name__)
                if retry.is_exhausted() or not retry.is_retryable_exception(error):
                    attempts = counted(retry.attempts_made + 1, "attempt")
                    raise HttpError(
                        f"{place}: the connection failed after {attempts}: {cause}; "
                        "check the address and that the server is running, then run again"
                    ) from None
            else:
                status = response.status_code
                is_busy = retry.is_retryable_status_code(status) and (
                    "retry-after" in response.headers or not is_final(response)
                )
                if not is_busy or status in accept:
                    return response, redirect
                cause = f"status {status}"
                wait = max(wait, _retry_after(response.headers, retry))
                if wait > LONGEST_WAIT:
                    when = datetime.now(UTC) + timedelta(seconds=min(wait, 1e9))
                    raise self._refusal(response, f"it asks to come back after {when:%Y-%m-%d %H:%M:%S} UTC")
                if retry.is_exhausted():
                    raise self._refusal(response, f"gave up after {ATTEMPTS} attempts; try again later")
            log.info("%s: %s; trying again in %.1f s", place, cause, wait)
            time.sleep(wait)
            retry = retry.increment()

    def _exchange(
        self, request: httpx.Request, max_bytes: int | None, accept: Container[int], into: BinaryIO | None
    ) -> tuple[httpx.Response, httpx.Request | None]:
        time.sleep(max(0.0, self._next_turn - time.monotonic()))
        place, body = self._place(request.url), BytesIO()
        try:
            with closing(self._client.send(request, stream=True)) as response:
                # httpx would unpack any coding, layer on layer, before a byte could be counted.
                if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
                    raise HttpError(f"{place}: the answer is compressed in a way that was not asked for")
                wanted = response.is_success or response.status_code in accept
                sink = into if into and response.is_success else body
                sink.truncate(sink.seek(0))
                # Some hosts call a .gz file's own compression a coding of the answer.
                is_packed = sink is into and request.url.path.endswith(".gz")
                for chunk in response.iter_raw() if is_packed else response.iter_bytes():
                    sink.write(chunk)
                    if not wanted and sink.tell() > _REFUSAL_BYTES:
                        break
                    if wanted and max_bytes is not None and sink.tell() > max_bytes:
                        raise TooLargeError(f"{place}: the answer is over the limit of {max_bytes:,} bytes")
        finally:
            self._next_turn = time.monotonic() + self._pause
        # The body is decoded already, so the headers that describe its coding no longer hold.
        headers = response.headers.copy()
        for name in ("content-encoding", "content-length", "transfer-encoding"):
            headers.pop(name, None)
        read = httpx.Response(
            response.status_code,
            headers=headers,
            content=body.getvalue(),
            request=request,
            extensions={"reason_phrase": response.reason_phrase.encode()},
        )
        return read, response.next_request

    def _refusal(self, response: httpx.Response, advice: str = "") -> StatusError:
        if response.status_code in (401, 403) and self._credentials:
            advice = f"{'check' if self._credentials.given else 'set'} {_VARIABLES}"
            if self._credentials.given and "authorization" not in response.request.headers:
                advice += "; it asked for neither Basic nor Digest, so PITH2RDF_AUTH=basic may help"
        words = self._hidden(response.content[:_REFUSAL_BYTES].decode(errors="replace"))
        if "html" in response.headers.get("content-type", "") and words.lstrip().startswith("<"):
            words = html.unescape(_MARKUP.sub(" ", words))
        status = f"{response.status_code} {self._shown(response.reason_phrase)}".strip()
        message = ": ".join(filter(None, (self._place(response.request.url), status, self._shown(words))))
        return StatusError("; ".join(filter(None, (message, advice))), response.status_code)

    def _hidden(self, text: str) -> str:
        """Without the credentials, in any spelling in which a server might echo them."""
        if not self._credentials or not self._credentials.given:
            return text
        spellings = {
            spelling
            for secret in self._credentials.secrets
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret), *_escaped(secret))
        }
        for spelling in sorted(spellings, key=len, reverse=True):
            text = text.replace(spelling, "***")
        return re.sub(r'\b(username|uri|response)=\\?"[^"]*"', r"\1=***", text)

    def _place(self, url: httpx.URL) -> str:
        """The address without its query, which may be a page of SPARQL or hold a key."""
        return self._shown(str(url.copy_with(userinfo=b"", query=None, fragment=None)))

    def _shown(self, text: str) -> str:
        line = " ".join(self._hidden(text).split())
        return visible(line if len(line) <= _REFUSAL_WIDTH else line[:_REFUSAL_WIDTH] + "…")


def _escaped(text: str) -> tuple[str, str]:
    return json.dumps(text)[1:-1], html.escape(text)


def _same_server(old: httpx.URL, new: httpx.URL) -> bool:
    return old.netloc == new.netloc and new.scheme in (old.scheme, "https") and not new.userinfo


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("PITH2RDF_TIMEOUT") or READ_TIMEOUT)) <= 1e6:
            return seconds
    raise UsageError("PITH2RDF_TIMEOUT must be a number of seconds, over 0 and at most 1000000")


def _retry_after(headers: httpx.Headers, retry: Retry) -> float:
    """RFC 9110, 10.2.3. A date is measured on the server's clock, which may differ from ours."""
    with suppress(KeyError, ValueError, OverflowError):
        then, now = (
            parsedate_to_datetime(headers[name]).replace(tzinfo=UTC) for name in ("retry-after", "date")
        )
        return (then - now).total_seconds()
    with suppress(KeyError, ValueError, OverflowError):
        return retry.parse_retry_after(headers["retry-after"])
    return 0.0
