"""A run's weak slices."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Job
from modeling.api.predictions import RUN, access_run
from modeling.models import Run
from modeling.slices.findings import Named, findings
from modeling.slices.starting import search_of


class SliceSerializer(serializers.Serializer[Named]):
    key = serializers.CharField(help_text="Give it as `slice` to list the slice's predictions.")
    kind = serializers.CharField()
    name = serializers.CharField()


class WeakSliceSerializer(SliceSerializer):
    fault = serializers.ChoiceField(["misses", "false_alarms", "errors"], help_text="What was counted.")
    label = serializers.CharField(source="label.key", allow_null=True, help_text="Missed, or wrongly given.")  # type: ignore[assignment]
    items = serializers.IntegerField()
    at_risk = serializers.IntegerField(help_text="The items that could have had this fault.")
    observed = serializers.IntegerField(source="errors")
    expected = serializers.FloatField(help_text="At the rate outside the slice, label by label.")
    p_value = serializers.FloatField(help_text="Adjusted for all the slices that were tried.")
    summary = serializers.CharField()
    advice = serializers.CharField()
    examples = serializers.ListField(child=serializers.CharField())
    alike = SliceSerializer(many=True, help_text="Lesser slices that this one accounts for.")


class WeakSlicesSerializer(serializers.Serializer[Any]):
    tried = serializers.DictField(child=serializers.IntegerField(), help_text="How many slices, by kind.")
    slices = WeakSliceSerializer(many=True, help_text="Strongest evidence first.")


ANSWERS = {200: WeakSlicesSerializer, 202: JobSerializer}


class SlicesView(APIView):
    @extend_schema(summary="A run's weak slices, or the job that is finding them", responses=ANSWERS)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.answer(access_run(request, slug, number), again=False)

    @extend_schema(summary="Search again after a failure or a cancellation", request=None, responses=ANSWERS)
    def post(self, request: Request, slug: str, number: int) -> Response:
        return self.answer(access_run(request, slug, number), again=True)

    def answer(self, run: Run, again: bool) -> Response:
        search = search_of(run, signed_in(self.request.user), again)
        if isinstance(search, Job):
            return Response(JobSerializer(search).data, status=202)
        return Response(WeakSlicesSerializer({"tried": search.tried, "slices": findings(run, search)}).data)


urlpatterns = [path(RUN + "slices/", SlicesView.as_view(), name="api-slices")]
