"""The base of the API views that a forum calls with a scoring token."""

import logging
import re
import traceback
from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.contrib.auth.models import AnonymousUser
from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.api.rendering import Renderer
from annotation.models import Project, Role
from annotation.people.tokens import SCORING_PREFIX
from modeling.serving.scoring_limits import MAX_REQUEST_MEGABYTES
from modeling.serving.tokens import Caller, caller_with

SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger(__name__)


def mended(text: str) -> str:
    """A forum that cuts a post short can leave half an emoji, which no encoding can write."""
    return SURROGATE.sub("\ufffd", text)


class ScoringTokenAuthentication(BaseAuthentication):
    """Leaves an account's token to the next class."""

    def secret(self, request: Request) -> str:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        return secret.strip() if scheme.lower() == "bearer" else ""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Caller] | None:
        if not (secret := self.secret(request)).startswith(SCORING_PREFIX):
            return None
        if caller := caller_with(secret):
            return AnonymousUser(), caller
        raise exceptions.AuthenticationFailed(_("This token is unknown or has been revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class ScoringTokenScheme(OpenApiAuthenticationExtension):
    target_class = ScoringTokenAuthentication
    name = "scoringToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A project's scoring token."}


class Known(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Caller) or request.user.is_authenticated


class TooLarge(exceptions.APIException):
    status_code = 413


class LimitedParser(JSONParser):
    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        if int(parser_context["request"].META.get("CONTENT_LENGTH") or 0) > MAX_REQUEST_MEGABYTES * 2**20:
            raise TooLarge(_("A request can have up to %(limit)s MB.") % {"limit": MAX_REQUEST_MEGABYTES})
        return super().parse(stream, media_type, parser_context)


class QuickRenderer(Renderer):
    """Writes dataclasses too."""

    def render(self, data: Any, media_type: Any = None, context: Mapping[str, Any] | None = None) -> bytes:
        if data is None:
            return b""
        try:
            return orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z)
        except orjson.JSONEncodeError:
            # An error that quotes half an emoji, or a lazy translation.
            return super().render(data)


class AlwaysJson(BaseContentNegotiation):
    """Whatever the headers say: `curl -d` calls JSON a form."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class TokenView(APIView):
    """Takes a scoring token as well as an account. A request counts as one post, unless `count` says more."""

    authentication_classes = [ScoringTokenAuthentication, *APIView.authentication_classes]
    permission_classes = [Known]
    parser_classes = [LimitedParser]
    renderer_classes = [QuickRenderer]
    content_negotiation_class = AlwaysJson

    def project(self, slug: str, role: Role = Role.RESEARCHER) -> Project:
        """`role` is what an account needs."""
        if not isinstance(caller := self.request.auth, Caller):
            return access_project(self.request.user, slug, role)
        if caller.project.slug != slug:
            raise Http404
        return caller.project

    def count(self, posts: int) -> None:
        if isinstance(caller := self.request.auth, Caller) and posts > 1:
            caller.spend(posts - 1)

    def check_throttles(self, request: Request) -> None:
        if isinstance(caller := request.auth, Caller):
            if seconds := caller.spend(0):
                raise exceptions.Throttled(seconds)
            caller.spend(1)

    def handle_exception(self, exc: Exception) -> Response:
        try:
            return super().handle_exception(exc)
        except Exception as error:
            # Without its message, which may quote the text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s while answering %s\n%s", type(error).__name__, type(self).__name__, frames)
            return super().handle_exception(exceptions.APIException())
