from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from annotation.wording import say
from modeling.families import family_of
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter
from modeling.methods.registry import DEFAULT, methods_for
from modeling.models import Decision, Run
from modeling.pruning.runs import delete_run
from modeling.runs.activation import activate, active_run
from modeling.runs.training import queue_run


class ParameterSerializer(serializers.Serializer[Parameter]):
    name = serializers.CharField()
    description = serializers.SerializerMethodField()
    type = serializers.CharField(help_text="boolean, integer, number or string")
    choices = serializers.ListField(child=serializers.CharField())
    default = serializers.JSONField()
    minimum = serializers.FloatField(allow_null=True)
    maximum = serializers.FloatField(allow_null=True)

    def get_description(self, parameter: Parameter) -> str:
        return say(parameter.description)


class MethodSerializer(serializers.Serializer[Method]):
    name = serializers.CharField()
    description = serializers.SerializerMethodField()
    parameters = ParameterSerializer(many=True)

    def get_description(self, method: Method) -> str:
        return say(method.description)


class RecipeSerializer(serializers.Serializer[None]):
    method = serializers.CharField(default=DEFAULT, max_length=50)
    parameters = serializers.DictField(default=dict, help_text="Any that are left out take their defaults.")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    reason = serializers.SerializerMethodField()

    class Meta:
        model = Decision
        fields = ["activated", "against", "reason"]

    def get_reason(self, decision: Decision) -> str:
        return say(decision.reason)


class RunSerializer(serializers.ModelSerializer[Run]):
    active = serializers.SerializerMethodField()
    labels = serializers.SerializerMethodField(
        help_text="The keys at the time, in the order of `thresholds`."
    )
    notes = serializers.SerializerMethodField()
    decision = DecisionSerializer(allow_null=True, help_text="Of an automatic run: whether it took over.")

    class Meta:
        model = Run
        fields = [
            *("number", "active", "method", "parameters", "seed", "labels", "figures", "report"),
            *("thresholds", "saved_thresholds", "notes", "decision", "seconds", "created"),
        ]

    def get_active(self, run: Run) -> bool:
        return run == self.context["active"]

    def get_labels(self, run: Run) -> list[str]:
        return [label["key"] for label in run.labels]

    def get_notes(self, run: Run) -> list[str]:
        return [say(note) for note in run.notes]


class MethodsView(APIView):
    @extend_schema(summary="List the methods that suit a project", responses=MethodSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response([MethodSerializer(method).data for method in methods_for(family_of(project).kind)])


class RunsView(APIView):
    @extend_schema(summary="List the runs, newest first", responses=RunSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        context = {"active": active_run(project)}
        return Response(
            RunSerializer(project.runs.select_related("decision"), many=True, context=context).data
        )

    @extend_schema(
        summary="Queue a run",
        description="Follow the job; once it is done, `result.run` is the run's number. Too few labels: 422.",
        request=RecipeSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        recipe = RecipeSerializer(data=request.data)
        recipe.is_valid(raise_exception=True)
        job = queue_run(project, **recipe.validated_data, by=signed_in(request.user))
        return Response(JobSerializer(job).data, status=202)


class RunView(APIView):
    @extend_schema(summary="Read a run", responses=RunSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        run = get_object_or_404(project.runs, number=number)
        return Response(RunSerializer(run, context={"active": active_run(project)}).data)

    @extend_schema(
        summary="Delete a run",
        description="With its model and predictions. The active model, or one that a job still needs: 422.",
        responses={204: None},
    )
    def delete(self, request: Request, slug: str, number: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        delete_run(get_object_or_404(project.runs, number=number))
        return Response(status=204)


class ActivationView(APIView):
    @extend_schema(summary="Make a run the active model", request=None, responses=RunSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        run = get_object_or_404(project.runs, number=number)
        activate(run)
        return Response(RunSerializer(run, context={"active": run}).data)


urlpatterns = [
    path("api/projects/<str:slug>/methods/", MethodsView.as_view(), name="api-methods"),
    path("api/projects/<str:slug>/runs/", RunsView.as_view(), name="api-runs"),
    path("api/projects/<str:slug>/runs/<int:number>/", RunView.as_view(), name="api-run"),
    path(
        "api/projects/<str:slug>/runs/<int:number>/activate/",
        ActivationView.as_view(),
        name="api-activate-run",
    ),
]
