"""Thresholds by goal. Labels go by the keys that they have today."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.labels import named_label
from annotation.models import Project, Role
from annotation.wording import say
from modeling.api.predictions import RUN, access_run, numbers
from modeling.dashboard.goals import STATES, kept_goal, outlook, standing
from modeling.dashboard.keeping import drop_goal, keep_goal
from modeling.evaluation.goals import KINDS, Goal
from modeling.runs.activation import active_run
from modeling.runs.results import keys_of


class GoalSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(default="", help_text="Default: `harmful`, or the rarest.")  # type: ignore[assignment]
    kind = serializers.CharField(default="f", help_text=f"One of {', '.join(KINDS)}.")
    target = serializers.FloatField(
        required=False, help_text="β (default 1), the least precision or recall, or the most flags per 1,000."
    )
    share = serializers.FloatField(
        default=None, allow_null=True, help_text="Of the label among new items, as a fraction."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        """Only the F measure has a target that goes without saying."""
        return {"target": 1 if given["kind"] == "f" else 0} | given


class KeptGoalSerializer(GoalSerializer):
    label = serializers.CharField()
    replace = serializers.BooleanField(
        default=False, write_only=True, help_text="Also replace the active model's thresholds saved by hand."
    )
    state = serializers.CharField(
        read_only=True, allow_null=True, help_text=f"With the active model: {', '.join(STATES)}."
    )
    message = serializers.CharField(read_only=True, allow_null=True)


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    interval = numbers()


class BinSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    score = serializers.FloatField()
    share = serializers.FloatField()
    interval = numbers()


class CalibrationSerializer(serializers.Serializer[Any]):
    bins = BinSerializer(many=True)
    error = serializers.FloatField(help_text="The expected calibration error.")


class OutlookSerializer(GoalSerializer):
    threshold = serializers.FloatField()
    thresholds = serializers.DictField(
        child=serializers.FloatField(), help_text="As `thresholds/` takes them."
    )
    reached = serializers.BooleanField(help_text="If not, the threshold is the one that comes nearest.")
    falls_short = serializers.BooleanField(help_text="The whole interval of the measure misses the target.")
    cross_fitted = serializers.BooleanField(help_text="If not, training rows chose and test rows quote.")
    chosen_on = serializers.IntegerField()
    quoted_on = serializers.IntegerField()
    by_group = serializers.BooleanField(help_text="Whether whole threads were resampled.")
    expected = serializers.DictField(
        child=EstimateSerializer(),
        help_text="`flags`, `false_alarms` and `misses` per 1,000; `precision`, `recall` and `f`.",
    )
    own_threshold = serializers.FloatField()
    own = serializers.DictField(child=EstimateSerializer(), help_text="The same, at the run's own threshold.")
    trade_off = serializers.DictField(child=numbers(), help_text="`flags`, `misses` and `threshold`.")
    calibration = CalibrationSerializer()


def _read(serializer: type[GoalSerializer], data: Any) -> tuple[Goal, Mapping[str, Any]]:
    given = serializer(data=data)
    given.is_valid(raise_exception=True)
    values = given.validated_data
    return Goal(values["kind"], values["target"], values["share"]), values


class OutlookView(APIView):
    @extend_schema(
        summary="The threshold that meets a goal, and what to expect of it",
        parameters=[GoalSerializer],
        responses=OutlookSerializer,
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        run = access_run(request, slug, number)
        goal, values = _read(GoalSerializer, request.query_params)
        found = outlook(run, values["label"], goal)
        answer = asdict(goal) | asdict(found.choice) | asdict(found.choice.cut)
        answer |= {"label": found.label.key, "calibration": asdict(found.calibration)}
        answer["thresholds"] = dict(zip(keys_of(run), found.thresholds, strict=True))
        return Response(OutlookSerializer(answer).data)


class KeptGoalView(APIView):
    @extend_schema(summary="The goal that a project keeps; 404 if none", responses=KeptGoalSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return self.answer(access_project(request.user, slug, Role.RESEARCHER))

    @extend_schema(
        summary="Keep a goal, for the active model and each later one",
        request=KeptGoalSerializer,
        responses=KeptGoalSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        goal, values = _read(KeptGoalSerializer, request.data)
        keep_goal(project, named_label(project.labels.all(), values["label"]), goal, values["replace"])
        return self.answer(project)

    @extend_schema(summary="Drop the goal, and the thresholds that it set", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        drop_goal(access_project(request.user, slug, Role.RESEARCHER))
        return Response(status=204)

    @staticmethod
    def answer(project: Project) -> Response:
        if not (kept := kept_goal(project)):
            raise NotFound
        stands = (run := active_run(project)) and standing(run)
        state = {"state": stands and stands.state, "message": stands and say(stands.message)}
        return Response({"label": kept.label_today.key, **asdict(kept.goal), **state})


urlpatterns = [
    path(RUN + "goal/", OutlookView.as_view(), name="api-run-goal"),
    path("api/projects/<str:slug>/goal/", KeptGoalView.as_view(), name="api-goal"),
]
