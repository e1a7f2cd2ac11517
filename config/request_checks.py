"""Turns away, before any view, a request that is too large or that holds what no database takes."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render

from annotation.formats.limits import MEGABYTE
from annotation.messages import Message
from annotation.outages import OUTAGES
from annotation.wording import say
from config.bodies import STRANGERS_BYTES, UNSTORED, allowance
from config.middleware import View
from config.trouble import API_PATHS, unavailable

# Django answers these with a page, before or past the API's own handling of errors.
BY_DJANGO = {
    400: Message("The request has too many fields, or cannot be read."),
    404: Message("The API has no such address."),
}


def check_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even look for a NUL. Nothing stored has one, so a stand-in finds as little.
        request.path_info = request.path_info.replace("\0", "\ufffd")
        request.META["QUERY_STRING"] = request.META.get("QUERY_STRING", "").replace("%00", "%EF%BF%BD")
        if outage := request.META.get(f"HTTP_{UNSTORED}"):
            return unavailable(request, OUTAGES[outage])
        if not (found := _fault(request)):
            response = get_response(request)
            status, is_page = response.status_code, "text/html" in response.get("Content-Type", "")
            if not (status in BY_DJANGO and is_page and request.path.startswith(API_PATHS)):
                return response
            found = status, BY_DJANGO[status]
        status, problem = found[0], say(found[1])
        if request.path.startswith(API_PATHS):
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            return JsonResponse({"detail": problem}, status=status, headers=headers)
        if "HX-Request" in request.headers:
            return render(request, "notice.html", {"problem": problem}, status=422)
        return render(request, "refusal.html", {"problem": problem}, status=status)

    return middleware


def _fault(request: HttpRequest) -> tuple[int, Message] | None:
    size = int(request.META.get("CONTENT_LENGTH") or 0)
    if size > STRANGERS_BYTES and size > (allowed := allowance(request)):
        if allowed == STRANGERS_BYTES:
            return 401, Message("Sign in, or give a valid token, before sending this much.")
        return _too_large(allowed)
    # The API reads its bodies itself, and `curl -d` calls JSON a form.
    if request.path.startswith(API_PATHS) and request.content_type != "multipart/form-data":
        return None
    try:
        typed = [text for _name, texts in request.POST.lists() for text in texts]
    except RequestDataTooBig:
        return _too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    except TooManyFilesSent:
        limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return 413, Message("Send up to %(limit)s files at once.", {"limit": limit})
    except TooManyFieldsSent:
        limit = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return 413, Message("A form can have up to %(limit)s fields.", {"limit": limit})
    except MultiPartParserError:
        return 400, Message("The upload arrived damaged. Send it again.")
    if any("\0" in text for text in typed):
        return 400, Message("Holds a NUL character, which cannot be stored.")
    return None


def _too_large(limit: int) -> tuple[int, Message]:
    return 413, Message("A request can have up to %(limit)s MB.", {"limit": limit // MEGABYTE})
