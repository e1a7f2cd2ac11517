from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.jobs import cancel_job
from annotation.models import Job, Role
from annotation.sweep import worker_alive
from annotation.wording import say


class JobSerializer(serializers.ModelSerializer[Job]):
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled")
    message = serializers.SerializerMethodField(help_text="The current step, or the cause of failure.")
    minutes_left = serializers.IntegerField(allow_null=True)
    worker_alive = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = [
            "id",
            "kind",
            "state",
            "progress",
            "minutes_left",
            "message",
            "result",
            "worker_alive",
            "created",
            "finished",
        ]

    def get_message(self, job: Job) -> str | None:
        return job.message and say(job.message)

    def get_worker_alive(self, job: Job) -> bool:
        return worker_alive()


class JobView(APIView):
    @extend_schema(summary="Follow a job", responses=JobSerializer)
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(JobSerializer(get_object_or_404(project.jobs, id=job_id)).data)

    @extend_schema(summary="Cancel a job", responses={202: JobSerializer})
    def delete(self, request: Request, slug: str, job_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        job = get_object_or_404(project.jobs, id=job_id)
        cancel_job(job)
        return Response(JobSerializer(job).data, status=202)


urlpatterns = [path("api/projects/<str:slug>/jobs/<int:job_id>/", JobView.as_view(), name="api-job")]
