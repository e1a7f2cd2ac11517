"""One run against another. Labels go by the keys that they have today."""

from typing import TYPE_CHECKING, Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from modeling.api.predictions import RUN, CurveSerializer, PredictionPages, access_run, numbers
from modeling.dashboard.rivals import JUDGED_BY, LISTS, rival

if TYPE_CHECKING:
    from modeling.dashboard.against import Against

SIDES = [
    OpenApiParameter("run", int, description="The other run. Default: the active model, or the run before."),
    OpenApiParameter(
        "labels",
        enum=JUDGED_BY,
        description="Leave out relabelled items (default), or take one run's labels.",
    ),
]


class DifferenceSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(help_text="This run's.")
    other = serializers.FloatField()
    difference = serializers.FloatField()
    interval = numbers()
    p = serializers.FloatField()


class ClassDifferenceSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(source="label.key")  # type: ignore[assignment]
    support = serializers.IntegerField()
    fixed = serializers.IntegerField()
    broken = serializers.IntegerField()
    figures = serializers.DictField(child=DifferenceSerializer(), help_text="`precision`, `recall`, `f1`.")


class RunCurveSerializer(CurveSerializer):
    run = serializers.IntegerField()


class AgainstSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField()
    other = serializers.IntegerField()
    common = serializers.IntegerField(help_text="The items that both were tested on.")
    compared = serializers.IntegerField(help_text="Of those, the ones that the figures come from.")
    relabelled = serializers.IntegerField()
    relabelled_to_earlier_answer = serializers.IntegerField()
    fixed = serializers.IntegerField()
    broken = serializers.IntegerField()
    overall = serializers.DictField(child=DifferenceSerializer(), help_text="`macro_f1` and `accuracy`.")
    classes = ClassDifferenceSerializer(many=True)
    label = serializers.CharField(help_text="Of the curves.")  # type: ignore[assignment]
    curves = RunCurveSerializer(many=True)


class RunAnswerSerializer(serializers.Serializer[Any]):
    truth = serializers.CharField(source="truth.key")
    predicted = serializers.CharField(source="predicted.key")
    score = serializers.FloatField()


class ChangedAnswerSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="item.id", allow_null=True)
    id = serializers.CharField(source="item.post.external_id", allow_null=True)
    case = serializers.IntegerField(allow_null=True, help_text="Of author pairs: its number in this run.")
    text = serializers.CharField(allow_null=True, help_text="Null if it has been removed.")
    run = RunAnswerSerializer(source="ours")
    other = RunAnswerSerializer(source="theirs")


def _against(request: Request, slug: str, number: int) -> "Against":
    run, query = access_run(request, slug, number), request.query_params

    from modeling.dashboard.against import Against

    return Against(run, rival(run, query.get("run", "")), query.get("labels") or JUDGED_BY[0])


class AgainstView(APIView):
    @extend_schema(
        summary="A run's differences from another, on the items that both were tested on",
        parameters=[*SIDES, OpenApiParameter("label", description="Of the curves.")],
        responses=AgainstSerializer,
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        both = _against(request, slug, number)
        label = both.label(request.query_params.get("label", ""))
        answer = {
            "run": both.run.number,
            "other": both.other.number,
            "common": both.common,
            "compared": both.compared,
            "relabelled_to_earlier_answer": both.relabelled.to_earlier_answer,
            **both.counts,
            "overall": both.differences.overall if both.compared else {},
            "classes": both.classes if both.compared else [],
            "label": label.key,
            "curves": both.curves(label) if both.compared else [],
        }
        return Response(AgainstSerializer(answer).data)


class ChangedAnswersView(GenericAPIView[Any]):
    pagination_class = PredictionPages

    @extend_schema(
        summary="What a run broke or fixed, or what was relabelled",
        parameters=[
            *SIDES,
            OpenApiParameter("show", enum=LISTS, default=LISTS[0]),
            OpenApiParameter("truth", description="Only items with this label."),
        ],
        responses=ChangedAnswerSerializer(many=True),
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        both, query = _against(request, slug, number), request.query_params
        changes: Any = both.changes(query.get("show") or LISTS[0], query.get("truth", ""))
        page: Any = self.paginate_queryset(changes)
        return self.get_paginated_response(ChangedAnswerSerializer(page, many=True).data)


urlpatterns = [
    path(RUN + "against/", AgainstView.as_view(), name="api-against"),
    path(RUN + "against/items/", ChangedAnswersView.as_view(), name="api-against-items"),
]
