"""Author pairs: one question, the scan of accounts, and the cases that a run was tested on."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from modeling.api.predictions import FILTERS, THRESHOLDS, PredictionPages
from modeling.api.scoring import TextsField
from modeling.dashboard.errors import OUTCOMES
from modeling.verification.findings import with_posts
from modeling.verification.serving import latest_scan, queue_scan, serving_run
from modeling.views.cases import pair_run


class QuestionSerializer(serializers.Serializer[None]):
    text = serializers.CharField(trim_whitespace=False, allow_blank=True, help_text="The questioned text.")
    references = TextsField(required=False, help_text="Texts known to be by one person.")
    author = serializers.CharField(required=False, help_text="Instead of `references`: one of the project's.")


class PairEvidenceSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField()
    family = serializers.CharField()
    weight = serializers.FloatField(help_text="Positive speaks for `different`, negative for `same`.")
    spans = serializers.ListField(help_text="[start, end] in the questioned text, in code points.")


class PairErrorsSerializer(serializers.Serializer[Any]):
    same = serializers.IntegerField()
    false_alarms = serializers.IntegerField(help_text="Of `same`, those called different.")
    different = serializers.IntegerField()
    misses = serializers.IntegerField(help_text="Of `different`, those called the same.")


class MeasuredSerializer(serializers.Serializer[Any]):
    shortest = serializers.IntegerField()
    longest = serializers.IntegerField()
    error_rate = serializers.FloatField()
    references = serializers.IntegerField(
        allow_null=True, help_text="How many those cases had. Null for the run's own cases."
    )
    errors = PairErrorsSerializer()  # type: ignore[assignment]


class SameAuthorSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField()
    label = serializers.CharField(help_text="`same`, `different`, or `unknown`: too little Japanese to tell.")  # type: ignore[assignment]
    needed_length = serializers.IntegerField(help_text="The characters that each side needs.")
    scores = serializers.DictField(child=serializers.FloatField(), allow_null=True, help_text="By key.")
    prior = serializers.FloatField(allow_null=True, help_text="The share of `different` that they assume.")
    likelihood_ratio = serializers.FloatField(
        allow_null=True, help_text="For `different`, free of the prior."
    )
    threshold = serializers.FloatField(allow_null=True)
    close_call = serializers.BooleanField()
    style_score = serializers.FloatField(allow_null=True, help_text="For `different`, by style alone.")
    evidence = PairEvidenceSerializer(many=True)
    measured = MeasuredSerializer(allow_null=True, help_text="The run's errors on about this much text.")


class ScannedPostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    text = serializers.CharField()


class ScannedTextSerializer(serializers.Serializer[Any]):
    score = serializers.FloatField(help_text="For `different`, against the account's other texts.")
    posts = ScannedPostSerializer(many=True, help_text="Several where short posts were joined.")


class ScannedAccountSerializer(serializers.Serializer[Any]):
    author = serializers.CharField()
    texts = serializers.IntegerField()
    above_threshold = serializers.IntegerField()
    least_alike = ScannedTextSerializer(many=True)


class CaseSerializer(serializers.Serializer[Any]):
    case = serializers.IntegerField(source="number")
    item = serializers.SerializerMethodField(help_text="Null for a case that the run built itself.")
    author = serializers.CharField(source="case.author", help_text="Of the references.")
    questioned_author = serializers.CharField(source="case.questioned_author")
    length = serializers.IntegerField(source="case.length")
    truth = serializers.CharField(source="truth.key")
    predicted = serializers.CharField(source="predicted.key")
    score = serializers.FloatField(help_text="For `different`.")
    evidence = PairEvidenceSerializer(source="case.evidence", many=True, help_text="For the worst errors.")

    def get_item(self, row: Any) -> int | None:
        return row.case.item_id or None


class SameAuthorView(APIView):
    @extend_schema(
        summary="Ask whether one person wrote some texts",
        description="The answer is evidence, not proof. The texts are not stored. No model yet: 422.",
        request=QuestionSerializer,
        responses=SameAuthorSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        run = serving_run(access_project(request.user, slug, Role.RESEARCHER))
        asked = QuestionSerializer(data=request.data)
        asked.is_valid(raise_exception=True)

        from modeling.verification.judge import Judge

        judge = Judge.of(run)
        return Response({"run": run.number, **judge.answer(judge.case(**asked.validated_data)).to_json()})


class ScanView(GenericAPIView[Any]):
    pagination_class = PredictionPages

    @extend_schema(
        summary="The last scan: each account's texts that least resemble its others",
        description="Least alike first. Evidence, not proof. No finished scan: 404.",
        responses=ScannedAccountSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        if not (done := latest_scan(project, finished=True)):
            raise Http404
        page: Any = self.paginate_queryset(done.result["accounts"])
        return self.get_paginated_response(
            ScannedAccountSerializer(with_posts(project, page), many=True).data
        )

    @extend_schema(summary="Queue a scan with the active model", request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(JobSerializer(queue_scan(project, signed_in(request.user))).data, status=202)


class CasesView(GenericAPIView[Any]):
    pagination_class = PredictionPages

    @extend_schema(
        summary="A pair run's tested cases, most confident error first",
        parameters=[
            *map(OpenApiParameter, ("truth", "predicted", "either", "author")),
            OpenApiParameter("outcome", enum=OUTCOMES),
            OpenApiParameter("length", description="Of the questioned text, such as `300-400`."),
            OpenApiParameter("references", description="How many, such as `10-14`."),
            OpenApiParameter("variant", enum=["style"]),
            *FILTERS,
            THRESHOLDS,
        ],
        responses=CaseSerializer(many=True),
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        run = pair_run(request, slug, number)

        from modeling.verification.selecting import SelectedCases

        selected: Any = SelectedCases(run, request.query_params.dict())
        return self.get_paginated_response(CaseSerializer(self.paginate_queryset(selected), many=True).data)


urlpatterns = [
    path("api/projects/<str:slug>/same-author/", SameAuthorView.as_view(), name="api-same-author"),
    path("api/projects/<str:slug>/scan/", ScanView.as_view(), name="api-scan"),
    path("api/projects/<str:slug>/runs/<int:number>/cases/", CasesView.as_view(), name="api-cases"),
]
