from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.locked_rows import current_lock
from annotation.models import LockedSet, Project, Role
from modeling.locking import test_sets
from modeling.locking.test_samples import Counts, Tally
from modeling.methods.method import SEED


class SampleSerializer(serializers.Serializer[None]):
    percent = serializers.IntegerField(default=int(test_sets.PERCENT.default), help_text="From 1 to 90.")
    seed = serializers.IntegerField(default=int(SEED.default))


class LockedCountsSerializer(serializers.Serializer[Counts]):
    key = serializers.CharField(source="label.key", allow_null=True, help_text="Null for the unlabelled.")
    locked = serializers.IntegerField()
    marked = serializers.IntegerField(help_text="Not locked, but imported as `test`, and so tested on too.")
    training = serializers.IntegerField()
    neither = serializers.IntegerField(help_text="Partly locked pairs, and locked items with a rule's label.")


class LockedTallySerializer(serializers.Serializer[Tally]):
    threads = serializers.IntegerField()
    authors = serializers.IntegerField()
    single_posts = serializers.IntegerField(help_text="Drawn without a thread, or without an author.")
    posts = serializers.IntegerField()
    all_posts = serializers.IntegerField()
    labels = LockedCountsSerializer(many=True)


class LockedSetSerializer(serializers.ModelSerializer[LockedSet]):
    by = serializers.CharField(source="by.username", allow_null=True)
    unlocked_by = serializers.CharField(source="unlocked_by.username", allow_null=True)

    class Meta:
        model = LockedSet
        fields = ["percent", "seed", "locked", "by", "unlocked", "unlocked_by"]


class LockStateSerializer(serializers.Serializer[Any]):
    counts = LockedTallySerializer(allow_null=True, help_text="Null while nothing is locked.")
    earlier_runs = serializers.ListField(
        child=serializers.IntegerField(), help_text="Made without this test set: they have seen its rows."
    )
    record = LockedSetSerializer(many=True, help_text="Every lock, newest first.")


def _state(project: Project) -> Any:
    lock = current_lock(project)
    state = {
        "counts": lock and test_sets.held_by(lock),
        "earlier_runs": test_sets.runs_that_saw(project, lock).values_list("number", flat=True),
        "record": test_sets.lock_record(project),
    }
    return LockStateSerializer(state).data


def _sample(data: Any) -> dict[str, Any]:
    sample = SampleSerializer(data=data)
    sample.is_valid(raise_exception=True)
    return sample.validated_data


class LockView(APIView):
    @extend_schema(summary="Read the locked test set", responses=LockStateSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(_state(access_project(request.user, slug, Role.RESEARCHER)))

    @extend_schema(summary="Lock a test set", request=SampleSerializer, responses={201: LockStateSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        test_sets.lock_test_set(project, **_sample(request.data), by=signed_in(request.user))
        return Response(_state(project), status=201)

    @extend_schema(summary="Unlock the test set", description="This is recorded.", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        test_sets.unlock_test_set(project, signed_in(request.user))
        return Response(status=204)


class PreviewView(APIView):
    @extend_schema(
        summary="Count what a test set would hold",
        parameters=[SampleSerializer],
        responses=LockedTallySerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(
            LockedTallySerializer(test_sets.preview(project, **_sample(request.query_params))).data
        )


urlpatterns = [
    path("api/projects/<str:slug>/test-set/", LockView.as_view(), name="api-test-set"),
    path("api/projects/<str:slug>/test-set/preview/", PreviewView.as_view(), name="api-test-set-preview"),
]
