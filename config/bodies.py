"""How large a request's body may be, which depends on who sends it. docs/security.md has the table."""

from contextlib import suppress

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.db import Error, close_old_connections
from django.http import Http404, HttpRequest, parse_cookie
from django.urls import resolve
from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser

from annotation.access import access_project
from annotation.formats.limits import MEGABYTE
from annotation.models import Role
from annotation.outages import DISK_FULL, UNREACHABLE, outage_behind
from annotation.people.tokens import token_owner
from modeling.serving.tokens import caller_with

STRANGERS_BYTES = MEGABYTE // 4
MEMBERS_BYTES = 4 * MEGABYTE
UPLOAD_BYTES = 2000 * MEGABYTE
# No client can send this header, since Waitress puts theirs in upper case.
DECIDED = "allowance"
# Nor this one, which names the outage that kept a body from being stored.
UNSTORED = "unstored"


def allowance(request: HttpRequest) -> int:
    """In bytes. It goes by the address and the headers alone."""
    if decided := request.META.get(f"HTTP_{DECIDED}"):
        return int(decided)
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    bearer = scheme.lower() == "bearer"
    if bearer and caller_with(secret.strip()):
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    user = token_owner(secret.strip()) if bearer else get_user(request)
    if not (user and user.is_authenticated):
        return STRANGERS_BYTES
    try:
        access_project(user, resolve(request.path_info).kwargs.get("slug", ""), Role.RESEARCHER)
    except (Http404, PermissionDenied):
        return MEMBERS_BYTES
    files = request.META.get("CONTENT_TYPE", "").startswith("multipart/form-data")
    return UPLOAD_BYTES if files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


class Sink(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        pass


class Spool(OverflowableBuffer):
    """Once the disk is full it drops the body, where Waitress would drop the connection."""

    def __init__(self, overflow: int, headers: dict[str, str]) -> None:
        super().__init__(overflow)
        self._headers = headers

    def append(self, s: bytes) -> None:
        if UNSTORED in self._headers:
            return
        try:
            super().append(s)
        except OSError as error:
            if outage_behind(error) is None:
                raise
            self._headers[UNSTORED] = DISK_FULL.key
            with suppress(OSError):
                self.close()
            self.buf, self.strbuf = None, b""


class WaryParser(HTTPRequestParser):
    """Waitress stores a whole body before Django sees the request. This one stores none past the allowance.

    Django then refuses the request by its length.
    """

    headers: dict[str, str]
    path: str
    allowed = 0

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = Spool(self.adj.inbuf_overflow, self.headers)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        size = self.body_bytes_received if self.chunked else self.content_length
        if size <= STRANGERS_BYTES or self.body_rcv is None:
            return consumed
        if not self.allowed:
            close_old_connections()
            try:
                self.allowed = allowance(self._head())
            except Error as error:
                self.allowed = STRANGERS_BYTES
                self.headers[UNSTORED] = (outage_behind(error) or UNREACHABLE).key
            self.headers[DECIDED] = str(self.allowed)
        if size > self.allowed:
            # A browser shows the answer only once it has sent everything, so the rest is read and dropped.
            self.body_rcv.buf = Sink(0)
            if self.chunked or self.expect_continue or size > UPLOAD_BYTES:
                self.completed, self.expect_continue, self.error = True, False, None
                self.headers.update(CONTENT_LENGTH=str(size), CONNECTION="close")
                return len(data)
        return consumed

    def _head(self) -> HttpRequest:
        request = HttpRequest()
        request.path_info = self.path.encode("latin-1").decode(errors="replace").replace("\0", "")
        request.META = {
            "HTTP_AUTHORIZATION": self.headers.get("AUTHORIZATION", ""),
            "CONTENT_TYPE": self.headers.get("CONTENT_TYPE", ""),
        }
        cookies = parse_cookie(self.headers.get("COOKIE", ""))
        request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
        return request
