"""The queue's order, finding the first examples, and a run's random sample."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.fields import IdField
from annotation.api.jobs import JobSerializer
from annotation.labels import named_label
from annotation.messages import Refusal
from annotation.models import Role
from modeling.api.predictions import RUN, access_run
from modeling.models.ordering import Order
from modeling.ordering import seeds
from modeling.ordering.sample import random_sample
from modeling.ordering.starting import set_order
from modeling.ordering.status import status_of


class NewOrderSerializer(serializers.Serializer[Any]):
    order = serializers.ChoiceField(Order.values)
    label = serializers.CharField(  # type: ignore[assignment]
        default=None,
        allow_null=True,
        help_text="For `likeliest`. By default those that mark abuse, or the rarest.",
    )


class QueuedItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="item.id")
    id = serializers.CharField(source="item.post.external_id")
    text = serializers.CharField(source="item.text")


class ComingItemSerializer(QueuedItemSerializer):
    why = serializers.CharField(help_text="model, random, test, seed, begun or asked. Empty for file order.")
    suggestion = serializers.CharField(source="item.suggestion.key", allow_null=True)
    harm = serializers.FloatField(source="item.harm", allow_null=True)


class QueueOrderSerializer(serializers.Serializer[Any]):
    order = serializers.ChoiceField(Order.values)
    label = serializers.CharField(source="label.key", allow_null=True)  # type: ignore[assignment]
    run = serializers.IntegerField(source="run.number", allow_null=True, help_text="The active model.")
    seeds = serializers.IntegerField(help_text="Items that a search put first, and that still wait.")
    job = JobSerializer(allow_null=True, help_text="The latest reordering.")
    coming = ComingItemSerializer(many=True)


class SeedQuerySerializer(serializers.Serializer[Any]):
    words = serializers.ListField(child=serializers.CharField(), default=list, max_length=seeds.MAX_WORDS)
    insults = serializers.BooleanField(default=False, help_text="Add the starter list of insults.")
    text = serializers.CharField(
        default="", allow_blank=True, max_length=seeds.MAX_CHARACTERS, help_text="An example."
    )
    post = serializers.CharField(
        default="", allow_blank=True, max_length=1000, help_text="An example's imported id."
    )


class SeedFindSerializer(QueuedItemSerializer):
    words = serializers.ListField(child=serializers.CharField())
    likeness = serializers.FloatField(allow_null=True)


class FirstItemsSerializer(serializers.Serializer[Any]):
    items = serializers.ListField(child=IdField(), min_length=1, max_length=seeds.FOUND)


def _intervals() -> serializers.DictField:
    ends = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    return serializers.DictField(child=ends, allow_null=True, help_text="95%, by the figure's name.")


class SampleClassSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    support = serializers.IntegerField()
    share = serializers.FloatField()
    share_interval = serializers.ListField(child=serializers.FloatField())
    share_of_all = serializers.FloatField(help_text="Among all the run's labelled items.")
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)
    intervals = _intervals()


class RandomSampleSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    tested = serializers.IntegerField(help_text="The items that the run's own figures come from.")
    chosen = serializers.IntegerField(help_text="How many of those a model or a search chose.")
    macro_f1 = serializers.FloatField(allow_null=True)
    accuracy = serializers.FloatField(allow_null=True)
    auc = serializers.FloatField(allow_null=True)
    intervals = _intervals()
    classes = SampleClassSerializer(many=True)


class OrderView(APIView):
    @extend_schema(summary="The queue's order, and its next items", responses=QueueOrderSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            QueueOrderSerializer(status_of(access_project(request.user, slug, Role.RESEARCHER))).data
        )

    @extend_schema(summary="Reorder the queue", request=NewOrderSerializer, responses={202: JobSerializer})
    def put(self, request: Request, slug: str) -> Response:
        project, asked = (
            access_project(request.user, slug, Role.RESEARCHER),
            NewOrderSerializer(data=request.data),
        )
        asked.is_valid(raise_exception=True)
        name = asked.validated_data["label"]
        label = named_label(project.labels.all(), name) if name else None
        job = set_order(project, asked.validated_data["order"], label, signed_in(request.user))
        return Response(JobSerializer(job).data, status=202)


class SearchesView(APIView):
    @extend_schema(
        summary="Search the unlabelled items by words or by an example",
        request=SeedQuerySerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project, asked = (
            access_project(request.user, slug, Role.RESEARCHER),
            SeedQuerySerializer(data=request.data),
        )
        asked.is_valid(raise_exception=True)
        job = seeds.start_search(project, seeds.Query(**asked.validated_data), signed_in(request.user))
        return Response(JobSerializer(job).data, status=202)


class FindsView(APIView):
    @extend_schema(
        summary="What a search found, or its job until it has succeeded",
        responses={200: SeedFindSerializer(many=True), 202: JobSerializer},
    )
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        job = get_object_or_404(project.jobs, kind=seeds.SEARCH, id=job_id)
        if job.result is None:
            return Response(JobSerializer(job).data, status=202)
        return Response(SeedFindSerializer(seeds.finds(job), many=True).data)


class FirstView(APIView):
    @extend_schema(
        summary="Put items first in the queue", request=FirstItemsSerializer, responses=QueueOrderSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        project, asked = (
            access_project(request.user, slug, Role.RESEARCHER),
            FirstItemsSerializer(data=request.data),
        )
        asked.is_valid(raise_exception=True)
        seeds.put_first(project, asked.validated_data["items"])
        return Response(QueueOrderSerializer(status_of(project)).data)

    @extend_schema(summary="Send back the items that were put first", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        seeds.withdraw_seeds(access_project(request.user, slug, Role.RESEARCHER))
        return Response(status=204)


class RandomSampleView(APIView):
    @extend_schema(summary="A run's figures on the items drawn at random", responses=RandomSampleSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        if sample := random_sample(access_run(request, slug, number)):
            return Response(RandomSampleSerializer(sample).data)
        raise Refusal("None of this run's items was drawn at random or chosen by a model.")


ORDER = "api/projects/<str:slug>/order/"
urlpatterns = [
    path(ORDER, OrderView.as_view(), name="api-order"),
    path(ORDER + "searches/", SearchesView.as_view(), name="api-seed-searches"),
    path(ORDER + "searches/<int:job_id>/", FindsView.as_view(), name="api-seed-finds"),
    path(ORDER + "first/", FirstView.as_view(), name="api-first-in-queue"),
    path(RUN + "random-sample/", RandomSampleView.as_view(), name="api-random-sample"),
]
