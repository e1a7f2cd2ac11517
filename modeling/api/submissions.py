"""What a forum calls: submitting posts, and the feed of rulings."""

from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.formats.records import UNSTORABLE
from modeling.api.scoring import ContextField, ScreeningSerializer, read_post
from modeling.moderation import feed
from modeling.moderation.submitting import Sent, submit
from modeling.serving.api import TokenView, mended
from modeling.serving.choices import require_filter
from modeling.serving.scoring_limits import MAX_TEXTS, require_scorable
from modeling.serving.screening import Incoming


class SubmittedPostSerializer(serializers.Serializer[None]):
    id = serializers.CharField(help_text="The forum's own; a whole number will do. Unique within `thread`.")
    text = serializers.CharField()
    thread = serializers.CharField(required=False)
    author = serializers.CharField(required=False)
    context = ContextField(required=False)  # type: ignore[assignment]


class SubmittedPostsSerializer(serializers.Serializer[None]):
    posts = SubmittedPostSerializer(many=True, help_text=f"Up to {MAX_TEXTS:,}.")


class ReceiptSerializer(ScreeningSerializer):
    id = serializers.CharField()
    thread = serializers.CharField()
    submission = serializers.IntegerField(allow_null=True, help_text="Null for an erased post: not stored.")
    revision = serializers.IntegerField(allow_null=True, help_text="Counts the texts sent under this id.")
    queued = serializers.CharField(allow_null=True, help_text="`held`, `watched` or `sampled`.")
    ruling = serializers.CharField(allow_null=True, help_text="On a resend: `restore` or `delete`, if ruled.")


class ReceiptsSerializer(serializers.Serializer[None]):
    results = ReceiptSerializer(many=True)


class LabelledSpanSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0, help_text="Its place in the text, in code points.")
    end = serializers.IntegerField(min_value=0)
    label = serializers.CharField()  # type: ignore[assignment]


class FeedDataSerializer(serializers.Serializer[None]):
    id = serializers.CharField()
    thread = serializers.CharField()
    submission = serializers.IntegerField()
    revision = serializers.IntegerField(help_text="Apply it only if the post still has this revision.")
    visible = serializers.BooleanField(help_text="Whether the forum should now show the post.")
    action = serializers.CharField(allow_null=True, help_text="`restore` or `delete`. Null when undone.")
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    sentences = LabelledSpanSerializer(many=True)


class FeedEventSerializer(serializers.Serializer[None]):
    type = serializers.CharField(help_text=f"`{feed.MADE}` or `{feed.UNDONE}`.")
    timestamp = serializers.DateTimeField()
    cursor = serializers.IntegerField(help_text="Grows with each event.")
    data = FeedDataSerializer()  # type: ignore[assignment]


class FeedQuerySerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(min_value=0, max_value=2**63 - 1, default=0, help_text="A cursor.")
    limit = serializers.IntegerField(min_value=1, max_value=feed.MAX_PAGE, default=feed.PAGE)


class FeedSerializer(serializers.Serializer[None]):
    events = FeedEventSerializer(many=True)
    cursor = serializers.IntegerField(help_text="The next request's `after`.")
    more = serializers.BooleanField()


def _name(given: dict[str, Any], field: str) -> str:
    value = given.get(field)
    if type(value) not in (str, int, type(None)):
        raise serializers.ValidationError({field: [_("This is a string or a whole number.")]})
    return "" if value is None else mended(str(value))


def _read(given: Any) -> Sent:
    if not isinstance(given, dict):
        raise serializers.ValidationError({"posts": [_("A post is an object with an “id” and a “text”.")]})
    post = read_post(given)
    storable = Incoming(*(UNSTORABLE.sub("\ufffd", text) for text in (post.text, post.before, post.after)))
    return Sent(_name(given, "id"), storable, _name(given, "thread"), _name(given, "author"))


def _read_nth(number: int, given: Any) -> Sent:
    try:
        return _read(given)
    except serializers.ValidationError as error:
        raise serializers.ValidationError({"posts": {str(number): error.detail}}) from None


def _read_all(body: Any) -> list[Sent]:
    match body:
        case {"text": _any} | {"id": _any} if "posts" not in body:
            return [_read(body)]
        case {"posts": list(posts)} if posts and not body.keys() & {
            "id",
            "text",
            "thread",
            "author",
            "context",
        }:
            require_scorable(len(posts), 0)
            return [_read_nth(number, each) for number, each in enumerate(posts, 1)]
    raise serializers.ValidationError({"posts": [_("Give either one post, or only a list of “posts”.")]})


class SubmissionsView(TokenView):
    @extend_schema(
        summary="Submit one post or a batch for moderation",
        description="Answers like scoring, and stores the posts. Sending a post again gets the same answer.",
        request=PolymorphicProxySerializer(
            "Submitted", [SubmittedPostSerializer, SubmittedPostsSerializer], None
        ),
        responses=PolymorphicProxySerializer("Received", [ReceiptSerializer, ReceiptsSerializer], None),
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.project(slug)
        posts = _read_all(request.data)
        self.count(len(posts))
        results = [receipt.to_json(sent) for receipt, sent in zip(submit(project, posts), posts, strict=True)]
        return Response({"results": results} if "posts" in request.data else results[0])


class FeedView(TokenView):
    @extend_schema(
        summary="The moderators' rulings, oldest first",
        parameters=[FeedQuerySerializer],
        responses=FeedSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        project = self.project(slug)
        require_filter(project)
        asked = FeedQuerySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        after, limit = asked.validated_data["after"], asked.validated_data["limit"]
        found = feed.events_after(project, after, limit + 1)
        events = [feed.payload(event) for event in found[:limit]]
        cursor = events[-1]["cursor"] if events else after
        return Response({"events": events, "cursor": cursor, "more": len(found) > limit})


urlpatterns = [
    path("api/projects/<str:slug>/submissions/", SubmissionsView.as_view(), name="api-submissions"),
    path("api/projects/<str:slug>/rulings/", FeedView.as_view(), name="api-feed"),
]
