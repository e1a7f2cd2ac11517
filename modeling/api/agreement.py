from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.models import Role
from modeling.agreement.report import agreement

VERDICTS = ("reliable", "tentative", "low", "too-few", "one-label", "no-overlap")


def figure(name: str, help_text: str | None = None) -> serializers.FloatField:
    return serializers.FloatField(source=f"figures.{name}", allow_null=True, help_text=help_text)


def count(name: str, help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(source=f"figures.{name}", help_text=help_text)


class AlphaSerializer(serializers.Serializer[Any]):
    alpha = figure("alpha", "Krippendorff's, for nominal labels. Null where it is undefined.")
    interval = serializers.ListField(
        source="figures.interval", child=serializers.FloatField(), allow_null=True, help_text="95%, of alpha."
    )
    observed = figure("observed", "The plain share of agreement.")
    items = count("items", "Items with blind labels from two people or more.")


class VersionAgreementSerializer(AlphaSerializer):
    version = serializers.IntegerField(allow_null=True, help_text="Of the guidelines. 0: none, or imported.")
    fleiss_kappa = figure("fleiss_kappa")
    disputed = count("disputed", "Items that got more than one label.")
    annotations = count("annotations")
    people = count("people")


class LabelAgreementSerializer(AlphaSerializer):
    label = serializers.CharField(source="label.key")  # type: ignore[assignment]


class KappaSerializer(serializers.Serializer[Any]):
    kappa = figure("kappa", "Cohen's.")
    observed = figure("observed")
    items = count("items")


class AnnotatorAgreementSerializer(KappaSerializer):
    annotator = serializers.CharField(source="annotator.name")
    alpha_without = figure("alpha_without", "Alpha without this person's labels.")


class PairAgreementSerializer(KappaSerializer):
    first = serializers.CharField(source="first.name")
    second = serializers.CharField(source="second.name")


class ConfusedLabelsSerializer(serializers.Serializer[Any]):
    first = serializers.CharField(source="first.key")
    second = serializers.CharField(source="second.key")
    items = count("items", "Items that got both.")
    share = figure("share", "Of all disagreement.")


class AgreementSerializer(VersionAgreementSerializer):
    verdict = serializers.CharField(help_text=", ".join(VERDICTS))
    labels = LabelAgreementSerializer(many=True)
    annotators = AnnotatorAgreementSerializer(many=True)
    pairs = PairAgreementSerializer(many=True)
    confusions = ConfusedLabelsSerializer(many=True)
    versions = VersionAgreementSerializer(many=True)


class AgreementQuery(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        default=None, min_value=0, max_value=10**9, help_text="Only this version of the guidelines."
    )


class AgreementView(APIView):
    @extend_schema(
        summary="How far the annotators agree", parameters=[AgreementQuery], responses=AgreementSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        query = AgreementQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(AgreementSerializer(agreement(project, **query.validated_data)).data)


urlpatterns = [path("api/projects/<str:slug>/agreement/", AgreementView.as_view(), name="api-agreement")]
