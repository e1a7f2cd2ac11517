"""The review queue, an item's history, examples, and relabelling."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.fields import IdField
from annotation.api.items import FilterSerializer, ItemSerializer, RulingSerializer
from annotation.deciding import reviewing
from annotation.deciding.examples import Use, examples, keep_ruling, remove_example
from annotation.deciding.history import history
from annotation.deciding.relabelling import preview_relabelling, send_for_relabelling
from annotation.deciding.reviewing import REASONS
from annotation.labels import named_label
from annotation.messages import Refusal
from annotation.models import Item, Project, Role, User


class SeenSerializer(serializers.Serializer[Any]):
    ruling = serializers.IntegerField(min_value=0, max_value=2**63 - 1)
    annotation = serializers.IntegerField(min_value=0, max_value=2**63 - 1)


class DisputeSerializer(serializers.Serializer[Any]):
    item = ItemSerializer(source="row")
    reason = serializers.SerializerMethodField(help_text=f"One of {', '.join(REASONS)}.")
    replies = serializers.SerializerMethodField(help_text="The posts that it replies to.")
    copies = serializers.IntegerField(help_text="Its exact duplicates.")
    seen = SeenSerializer(help_text="Send it back with the ruling.")

    def get_reason(self, case: reviewing.Case) -> str | None:
        return case.reason.name.lower() if case.reason else None

    def get_replies(self, case: reviewing.Case) -> list[str]:
        return [post.text for post in case.replies]


class DisputeQuerySerializer(serializers.Serializer[Any]):
    only = serializers.ChoiceField(list(REASONS), required=False)
    passed = serializers.ListField(
        child=IdField(), max_length=reviewing.MAX_PASSED, default=list, help_text="Items to leave to others."
    )
    closing = serializers.BooleanField(default=False, help_text="Give back all that you hold.")


class DisputesSerializer(serializers.Serializer[Any]):
    waiting = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    cases = DisputeSerializer(many=True)


class DisputeRulingSerializer(RulingSerializer):
    seen = SeenSerializer(
        required=False, help_text="With it, another reviewer's later ruling is not overruled."
    )


class LabelChangeIdSerializer(serializers.Serializer[Any]):
    change = IdField(help_text="As the ruling returned it.")


class RuledSerializer(serializers.Serializer[Any]):
    change = serializers.IntegerField(allow_null=True, help_text="Null if the same ruling stood already.")


class KeepRulingSerializer(serializers.Serializer[Any]):
    use = serializers.ChoiceField(Use.values)
    explanation = serializers.CharField(default="", allow_blank=True)


class ItemEventSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text="imported, answer, or how the final label changed.")
    title = serializers.CharField()
    when = serializers.DateTimeField()
    who = serializers.CharField()
    label = serializers.CharField(source="label.key", allow_null=True)  # type: ignore[assignment]
    detail = serializers.CharField()
    previous = serializers.CharField(source="previous.key", allow_null=True)
    current = serializers.BooleanField(source="answer.current", allow_null=True)
    skipped = serializers.BooleanField(source="answer.skipped", allow_null=True)
    flagged = serializers.BooleanField(source="answer.flagged", allow_null=True)
    note = serializers.CharField(source="answer.note", allow_null=True)


class GuidelineExampleSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="item.id")
    text = serializers.CharField(source="item.text")
    references = serializers.ListField(child=serializers.CharField())
    label = serializers.CharField(source="item.label.key")  # type: ignore[assignment]
    detail = serializers.CharField(source="item.detail")
    explanation = serializers.CharField()


class RelabellingSerializer(FilterSerializer):
    confirm = serializers.BooleanField(help_text="Must be true. GET says what would go.")


class RelabellingPreviewSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    rulings = serializers.IntegerField(help_text="Among them.")
    imported = serializers.IntegerField(help_text="Imported labels among them.")
    gold = serializers.IntegerField(help_text="Gold items, which stay.")


class RelabelledSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    job = serializers.IntegerField(allow_null=True, help_text="Null if it is already done.")


def _access(request: Request, slug: str, item_id: int) -> tuple[Project, Item, User]:
    project = access_project(request.user, slug, Role.REVIEWER)
    return project, get_object_or_404(Item.objects.of(project), id=item_id), signed_in(request.user)


def _valid(form: serializers.Serializer[Any]) -> dict[str, Any]:
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


class DisputesView(APIView):
    @extend_schema(
        summary="Get the next items to review", request=DisputeQuerySerializer, responses=DisputesSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        asked = _valid(DisputeQuerySerializer(data=request.data))
        reason = REASONS.get(asked.pop("only", ""))
        cases = reviewing.draw_cases(project, signed_in(request.user), reason, **asked)
        sizes = {reason.name.lower(): size for reason, size in reviewing.queue_sizes(project).items()}
        return Response(DisputesSerializer({"waiting": sizes, "cases": cases}).data)


class DisputeRulingView(APIView):
    @extend_schema(
        summary="Rule on an item under review",
        request=DisputeRulingSerializer,
        responses=RuledSerializer,
    )
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        project, item, user = _access(request, slug, item_id)
        asked = _valid(DisputeRulingSerializer(data=request.data))
        label = named_label(project.labels.listed(), asked["label"])
        seen = reviewing.Seen(**asked["seen"]) if "seen" in asked else None
        return Response({"change": reviewing.rule_on_case(project, item, label, asked["detail"], user, seen)})


class UndoRulingView(APIView):
    @extend_schema(summary="Undo your ruling", request=LabelChangeIdSerializer, responses=DisputeSerializer)
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        project, item, user = _access(request, slug, item_id)
        reviewing.undo_ruling(
            project, item, _valid(LabelChangeIdSerializer(data=request.data))["change"], user
        )
        return Response(DisputeSerializer(reviewing.cases(project, user, [item.id])[0]).data)


class KeepRulingView(APIView):
    @extend_schema(
        summary="Keep a ruling as an example or a gold item",
        request=KeepRulingSerializer,
        responses={204: None},
    )
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        project, item, user = _access(request, slug, item_id)
        keep_ruling(project, item, by=user, **_valid(KeepRulingSerializer(data=request.data)))
        return Response(status=204)

    @extend_schema(summary="Take an example out of the guidelines", responses={204: None})
    def delete(self, request: Request, slug: str, item_id: int) -> Response:
        project, item, _ = _access(request, slug, item_id)
        remove_example(project, item.id)
        return Response(status=204)


class ItemHistoryView(APIView):
    @extend_schema(summary="An item's history, newest first", responses=ItemEventSerializer(many=True))
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        project, item, _ = _access(request, slug, item_id)
        return Response(ItemEventSerializer(history(project, item), many=True).data)


class ExamplesView(APIView):
    @extend_schema(summary="The examples in the guidelines", responses=GuidelineExampleSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        return Response(GuidelineExampleSerializer(examples(project), many=True).data)


class RelabellingView(APIView):
    @extend_schema(
        summary="What relabelling would send",
        parameters=[FilterSerializer],
        responses=RelabellingPreviewSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        filters = FilterSerializer(data=request.query_params).filters(project)
        sending = preview_relabelling(project, signed_in(request.user), filters)
        return Response(RelabellingPreviewSerializer(sending).data)

    @extend_schema(
        summary="Send a filtered set for relabelling",
        request=RelabellingSerializer,
        responses=RelabelledSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        form = RelabellingSerializer(data=request.data)
        filters = form.filters(project)
        # A misspelt filter would widen the set.
        if unknown := sorted({*request.data, *request.query_params} - ({*form.fields} & {*request.data})):
            raise Refusal("“%(name)s” is not a filter of the request's body.", name=unknown[0][:50])
        if not form.validated_data["confirm"]:
            raise Refusal("Nothing was sent, because “confirm” is false.")
        count, job = send_for_relabelling(project, signed_in(request.user), filters)
        return Response({"items": count, "job": job and job.id})


PROJECT, ITEM = "api/projects/<str:slug>/", "api/projects/<str:slug>/items/<int:item_id>/"
urlpatterns = [
    path(f"{PROJECT}review/", DisputesView.as_view(), name="api-review-queue"),
    path(f"{PROJECT}relabelling/", RelabellingView.as_view(), name="api-relabelling"),
    path(f"{PROJECT}guidelines/examples/", ExamplesView.as_view(), name="api-guideline-examples"),
    path(f"{ITEM}ruling/", DisputeRulingView.as_view(), name="api-ruling"),
    path(f"{ITEM}ruling/undo/", UndoRulingView.as_view(), name="api-undo-ruling"),
    path(f"{ITEM}keep/", KeepRulingView.as_view(), name="api-keep-ruling"),
    path(f"{ITEM}history/", ItemHistoryView.as_view(), name="api-item-history"),
]
