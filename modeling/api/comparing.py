from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Job, Role
from annotation.wording import say
from modeling.api.runs import RecipeSerializer
from modeling.comparing.leaderboard import Entry, Leaderboard, leaderboard
from modeling.comparing.outlook import outlook
from modeling.comparing.starting import cancel_comparison, curves_of, start_comparison, start_curve


class ContestantsSerializer(serializers.Serializer[None]):
    methods = serializers.ListField(
        child=serializers.CharField(max_length=50),
        required=False,
        max_length=100,
        help_text="By default, all but the slow neural ones.",
    )
    seed = serializers.IntegerField(default=0)


class LeaderboardEntrySerializer(serializers.Serializer[Entry]):
    method = serializers.CharField()
    job = JobSerializer(help_text="Once done, `result` has `run`, `training_seconds` and `items_a_second`.")
    figures = serializers.SerializerMethodField(help_text="The run's, once there is one.")

    def get_figures(self, entry: Entry) -> dict[str, Any] | None:
        return entry.run.figures if entry.run else None


class LeaderboardSerializer(serializers.Serializer[Leaderboard]):
    number = serializers.IntegerField(source="comparison.number")
    created = serializers.DateTimeField(source="comparison.created")
    unfinished = serializers.BooleanField()
    entries = LeaderboardEntrySerializer(many=True, help_text="Best macro F1 first.")


class LearningCurveSerializer(JobSerializer):
    outlook = serializers.SerializerMethodField(help_text="Whether more labels would help.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "parameters", "outlook"]

    def get_outlook(self, job: Job) -> str | None:
        return job.result and say(outlook(job.result))


class ComparisonsView(APIView):
    @extend_schema(summary="List the comparisons, newest first", responses=LeaderboardSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response([LeaderboardSerializer(leaderboard(each)).data for each in project.comparisons.all()])

    @extend_schema(
        summary="Compare methods on one split",
        request=ContestantsSerializer,
        responses={202: LeaderboardSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        asked = ContestantsSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        comparison = start_comparison(project, **asked.validated_data, by=signed_in(request.user))
        return Response(LeaderboardSerializer(leaderboard(comparison)).data, status=202)


class ComparisonView(APIView):
    @extend_schema(summary="Read a comparison's leaderboard", responses=LeaderboardSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        comparison = get_object_or_404(project.comparisons, number=number)
        return Response(LeaderboardSerializer(leaderboard(comparison)).data)

    @extend_schema(summary="Cancel a comparison's unfinished jobs", responses={202: LeaderboardSerializer})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        comparison = get_object_or_404(project.comparisons, number=number)
        cancel_comparison(comparison)
        return Response(LeaderboardSerializer(leaderboard(comparison)).data, status=202)


class LearningCurvesView(APIView):
    @extend_schema(
        summary="List the learning curves, newest first", responses=LearningCurveSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(LearningCurveSerializer(curves_of(project), many=True).data)

    @extend_schema(
        summary="Queue a learning curve", request=RecipeSerializer, responses={202: LearningCurveSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        recipe = RecipeSerializer(data=request.data)
        recipe.is_valid(raise_exception=True)
        job = start_curve(project, **recipe.validated_data, by=signed_in(request.user))
        return Response(LearningCurveSerializer(job).data, status=202)


class LearningCurveView(APIView):
    @extend_schema(summary="Read a learning curve", responses=LearningCurveSerializer)
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(LearningCurveSerializer(get_object_or_404(curves_of(project), id=job_id)).data)


urlpatterns = [
    path("api/projects/<str:slug>/comparisons/", ComparisonsView.as_view(), name="api-comparisons"),
    path(
        "api/projects/<str:slug>/comparisons/<int:number>/", ComparisonView.as_view(), name="api-comparison"
    ),
    path(
        "api/projects/<str:slug>/learning-curves/", LearningCurvesView.as_view(), name="api-learning-curves"
    ),
    path(
        "api/projects/<str:slug>/learning-curves/<int:job_id>/",
        LearningCurveView.as_view(),
        name="api-learning-curve",
    ),
]
