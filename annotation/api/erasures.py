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
from annotation.erasing import finding
from annotation.erasing.erasing import delete_learners
from annotation.erasing.jobs import AT_ONCE, start_erasure
from annotation.erasing.steps import learners
from annotation.models import Job, Role
from annotation.models.erasures import Erasure


class ErasureRequestSerializer(serializers.Serializer[Any]):
    post = serializers.CharField(default="", help_text="A post's imported id.")
    thread = serializers.CharField(default="", help_text="Its thread, if ids repeat.")
    author = serializers.CharField(default="", help_text="Or a poster's name.")
    keep_copies = serializers.BooleanField(
        default=False, help_text="Leave other posts' copies and quotations."
    )
    confirm = serializers.BooleanField(default=False, help_text="Without it, the answer is only a preview.")


class LearnerSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(source="number")
    method = serializers.CharField()
    active = serializers.BooleanField()


class ErasureSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="Null in a preview.")
    counts = serializers.DictField(child=serializers.IntegerField())
    compacted = serializers.BooleanField(help_text="False while the database's file may hold traces.")
    models = LearnerSerializer(many=True, help_text="They read the text, and may hold traces of it.")


class ErasuresView(APIView):
    @extend_schema(
        summary="Erase a post or a poster",
        description=f"A project of over {AT_ONCE:,} posts answers 202 with a job. Its `result` has `counts`, "
        "the numbers of the `runs` that read the text, and the id of the `erasure`.",
        request=ErasureRequestSerializer,
        responses={200: ErasureSerializer, 201: ErasureSerializer, 202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.OWNER)
        asked = ErasureRequestSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        confirmed = asked.validated_data.pop("confirm")
        wanted = finding.Request(**asked.validated_data)
        found = start_erasure(project, wanted, signed_in(request.user), confirmed)
        if isinstance(found, Job):
            return Response(JobSerializer(found).data, status=202)
        answer = {
            "id": found.erasure,
            "counts": found.counts,
            "compacted": project.erasures.filter(id=found.erasure or 0, compacted=True).exists(),
            "models": learners(project, found.runs),
        }
        return Response(ErasureSerializer(answer).data, status=201 if confirmed else 200)


def _erasure(request: Request, slug: str, erasure_id: int) -> Erasure:
    return get_object_or_404(access_project(request.user, slug, Role.OWNER).erasures, id=erasure_id)


class ErasureModelsView(APIView):
    @extend_schema(summary="List the models that read an erased text", responses=LearnerSerializer(many=True))
    def get(self, request: Request, slug: str, erasure_id: int) -> Response:
        erasure = _erasure(request, slug, erasure_id)
        return Response(LearnerSerializer(learners(erasure.project, erasure.runs), many=True).data)

    @extend_schema(summary="Delete those models, with their runs", responses={204: None})
    def delete(self, request: Request, slug: str, erasure_id: int) -> Response:
        delete_learners(_erasure(request, slug, erasure_id))
        return Response(status=204)


ERASURES = "api/projects/<str:slug>/erasures/"
urlpatterns = [
    path(ERASURES, ErasuresView.as_view(), name="api-erasures"),
    path(f"{ERASURES}<int:erasure_id>/models/", ErasureModelsView.as_view(), name="api-erasure-models"),
]
