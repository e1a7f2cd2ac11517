"""A run's curves, predictions and thresholds. Labels go by the keys that they had in the run."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.models import Role
from modeling.dashboard.errors import OUTCOMES, Prediction, Selected, read_selection
from modeling.dashboard.thresholds import explore, in_order, read_thresholds, save_thresholds
from modeling.models import Run
from modeling.review.filters import REVIEWED
from modeling.runs.results import keys_of, rarest_key

THRESHOLDS = OpenApiParameter(
    "thresholds", description="One a label, in the run's order, such as `0.3,0.7`. Default: the run's own."
)
FILTERS = [
    OpenApiParameter("q", description="Words that the text holds."),
    OpenApiParameter("thread"),
    OpenApiParameter("annotator", description="Only what this person voted on."),
    OpenApiParameter("column", description="An imported column, which must equal `value`."),
    OpenApiParameter("value"),
    OpenApiParameter("low", float, description="The least score of the predicted label."),
    OpenApiParameter("high", float, description="The greatest score of the predicted label."),
    OpenApiParameter("cause", description="Only what has this tag."),
    OpenApiParameter("reviewed", enum=REVIEWED, description="Ruled on, sent to a reviewer, or tagged."),
    OpenApiParameter("slice", description="The key of a weak slice."),
]


def numbers(help_text: str = "") -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), help_text=help_text)


class CellSerializer(serializers.Serializer[Any]):
    truth = serializers.IntegerField(help_text="An index into `labels`.")
    predicted = serializers.IntegerField(help_text="An index into `labels`.")
    counts = serializers.ListField(child=serializers.IntegerField(), help_text="At each stop.")


class CurveSerializer(serializers.Serializer[Any]):
    precision = numbers()
    recall = numbers()
    false_positive_rate = numbers()
    auc = serializers.FloatField(allow_null=True)


class CurvesSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    labels = serializers.ListField(child=serializers.CharField())
    stops = numbers("Rising thresholds of `label`.")
    start = serializers.IntegerField(help_text="The stop at which the thresholds are the given ones.")
    best = serializers.IntegerField(help_text="The stop with the highest F1 for `label`.")
    thresholds = serializers.ListField(child=numbers(), help_text="At each stop, those of all the labels.")
    figures = serializers.DictField(
        child=serializers.ListField(),
        help_text="At each stop: `accuracy` and the means; `precision`, `recall` and `f1` have one a label.",
    )
    false_positive_rate = numbers("At each stop.")
    confusion = CellSerializer(many=True, help_text="A cell that is left out is 0 at every stop.")
    curve = CurveSerializer(help_text="The precision-recall and ROC curves, by falling threshold.")
    histograms = serializers.ListField(child=numbers(), help_text="For each true label, in equal bins.")


class HighlightSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    towards = serializers.CharField(source="towards.key", help_text="The label that it spoke for.")
    weight = serializers.FloatField()
    spans = serializers.ListField(help_text="[start, end] in the text, in code points.")


class PredictionSerializer(serializers.Serializer[Prediction]):
    item = serializers.IntegerField(source="item.id")
    id = serializers.CharField(source="item.post.external_id")
    text = serializers.CharField(source="item.text")
    truth = serializers.CharField(source="truth.key", help_text="Its label in the run.")
    predicted = serializers.CharField(source="predicted.key")
    scores = serializers.SerializerMethodField()
    label = serializers.CharField(source="item.label.key", allow_null=True, help_text="Its label today.")  # type: ignore[assignment]
    label_changed = serializers.BooleanField()
    highlights = serializers.SerializerMethodField(help_text="From the model that was tested, if it erred.")

    @extend_schema_field(HighlightSerializer(many=True))
    def get_highlights(self, prediction: Prediction) -> Any:
        from modeling.review.listing import marked_item

        marked = marked_item(self.context["run"], prediction, self.context["closed"])
        return HighlightSerializer(marked.highlights, many=True).data if marked.highlights else []

    def get_scores(self, prediction: Prediction) -> dict[str, float]:
        return {each.key: score for each, score in prediction.scores}


class ThresholdsSerializer(serializers.Serializer[Any]):
    thresholds = serializers.DictField(
        child=serializers.FloatField(), help_text="By label key. The largest score ÷ threshold wins."
    )
    saved = serializers.BooleanField(read_only=True, help_text="False while they are the run's own.")


class PredictionPages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def access_run(request: Request, slug: str, number: int) -> Run:
    return get_object_or_404(access_project(request.user, slug, Role.RESEARCHER).runs, number=number)


class CurvesView(APIView):
    @extend_schema(
        summary="A label's figures at every threshold",
        parameters=[OpenApiParameter("label", description="Default: the rarest."), THRESHOLDS],
        responses=CurvesSerializer,
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        run, query = access_run(request, slug, number), request.query_params
        thresholds = read_thresholds(run, query.get("thresholds", ""))
        return Response(explore(run, query.get("label") or rarest_key(run), thresholds))


class PredictionsView(GenericAPIView[Any]):
    pagination_class = PredictionPages

    @extend_schema(
        summary="The tested items, most confident error first",
        parameters=[
            OpenApiParameter("truth", description="Only items that had this label."),
            OpenApiParameter("predicted", description="Only items predicted as this label."),
            OpenApiParameter("either", description="Only items that had this label or were predicted as it."),
            OpenApiParameter("outcome", enum=OUTCOMES),
            OpenApiParameter("pattern", description="Only items that this pattern matched; `/` for any."),
            OpenApiParameter("kind", description="Only items labelled as this kind of sarcasm."),
            OpenApiParameter(
                "test",
                enum=["training", "closed"],
                description="The training items instead: scored out of fold, or by the served model.",
            ),
            *FILTERS,
            THRESHOLDS,
        ],
        responses=PredictionSerializer(many=True),
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        run = access_run(request, slug, number)
        selection = read_selection(run, request.query_params.dict())
        selected: Any = Selected(run, selection)
        page: Any = self.paginate_queryset(selected)
        context = {"run": run, "closed": selection.closed}
        return self.get_paginated_response(PredictionSerializer(page, many=True, context=context).data)


class ThresholdsView(APIView):
    @extend_schema(summary="The thresholds that a run serves with", responses=ThresholdsSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.answer(access_run(request, slug, number))

    @extend_schema(summary="Save thresholds", request=ThresholdsSerializer, responses=ThresholdsSerializer)
    def put(self, request: Request, slug: str, number: int) -> Response:
        run = access_run(request, slug, number)
        given = ThresholdsSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        save_thresholds(run, in_order(run, given.validated_data["thresholds"]))
        return self.answer(run)

    @extend_schema(summary="Go back to the run's own thresholds", responses={200: ThresholdsSerializer})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        run = access_run(request, slug, number)
        save_thresholds(run, None)
        return self.answer(run)

    @staticmethod
    def answer(run: Run) -> Response:
        by_key = dict(zip(keys_of(run), run.saved_thresholds or run.thresholds, strict=True))
        return Response({"thresholds": by_key, "saved": run.saved_thresholds is not None})


RUN = "api/projects/<str:slug>/runs/<int:number>/"
urlpatterns = [
    path(RUN + "curves/", CurvesView.as_view(), name="api-curves"),
    path(RUN + "predictions/", PredictionsView.as_view(), name="api-predictions"),
    path(RUN + "thresholds/", ThresholdsView.as_view(), name="api-thresholds"),
]
