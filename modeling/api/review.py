"""Reviewing one error, counting causes, and trying a text on a run."""

from typing import TYPE_CHECKING, Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import signed_in
from annotation.api.items import AnnotationSerializer
from annotation.api.jobs import JobSerializer
from annotation.models import Job
from modeling.api.predictions import HighlightSerializer, access_run
from modeling.api.scoring import TextsField
from modeling.api.verification import SameAuthorSerializer
from modeling.families import family_of
from modeling.models import Run
from modeling.review.referring import refer

if TYPE_CHECKING:
    from modeling.review.subjects import Subject

ID = OpenApiParameter(
    "id", int, "path", description="A prediction's `item`, or the number of a pair run's case."
)


class StandingSerializer(serializers.Serializer[Any]):
    votes = AnnotationSerializer(many=True)
    flags = AnnotationSerializer(many=True)
    causes = serializers.ListField(child=serializers.CharField())


class CauseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class CauseCountSerializer(CauseSerializer):
    errors = serializers.IntegerField(help_text="Of this run, with the tag.")  # type: ignore[assignment]
    right = serializers.IntegerField(help_text="Tagged, and predicted correctly in this run.")


class ReferralSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(default="", allow_blank=True)


class SimilarSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="Of the item, or of the case.")
    text = serializers.CharField()
    truth = serializers.CharField(source="truth.key", help_text="Its label in the run.")
    likeness = serializers.FloatField()


class TriedTextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(trim_whitespace=False)
    before = serializers.CharField(trim_whitespace=False, default="", allow_blank=True)
    after = serializers.CharField(trim_whitespace=False, default="", allow_blank=True)
    references = TextsField(default=list, help_text="For author pairs.")


class TrialSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    scores = serializers.DictField(child=serializers.FloatField())
    highlights = HighlightSerializer(many=True)


def access_subject(request: Request, slug: str, number: int, id: int) -> tuple[Run, "Subject"]:
    run = access_run(request, slug, number)

    from modeling.review.subjects import find_subject

    return run, find_subject(run, id)


def standing(run: Run, subject: "Subject") -> Response:
    from modeling.review.standing import standings

    return Response(StandingSerializer(standings(run.project, [subject])[0]).data)


def read(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    given = serializer(data=data)
    given.is_valid(raise_exception=True)
    return given.validated_data


@extend_schema(parameters=[ID], responses={200: StandingSerializer})
class StandingView(APIView):
    @extend_schema(summary="The votes, flags and causes of one prediction")
    def get(self, request: Request, slug: str, number: int, id: int) -> Response:
        return standing(*access_subject(request, slug, number, id))


@extend_schema(parameters=[ID], responses={200: StandingSerializer})
class TagsView(APIView):
    @extend_schema(summary="Tag a cause", request=CauseSerializer)
    def post(self, request: Request, slug: str, number: int, id: int) -> Response:
        from modeling.review.causes import tag

        run, subject = access_subject(request, slug, number, id)
        tag(run.project, subject, read(CauseSerializer, request.data)["name"], signed_in(request.user))
        return standing(run, subject)

    @extend_schema(summary="Take a cause off", parameters=[CauseSerializer])
    def delete(self, request: Request, slug: str, number: int, id: int) -> Response:
        from modeling.review.causes import untag

        run, subject = access_subject(request, slug, number, id)
        untag(run.project, subject, read(CauseSerializer, request.query_params)["name"])
        return standing(run, subject)


@extend_schema(parameters=[ID], responses={200: StandingSerializer})
class ReferralView(APIView):
    @extend_schema(summary="Send an item to a reviewer", request=ReferralSerializer)
    def put(self, request: Request, slug: str, number: int, id: int) -> Response:
        run, subject = access_subject(request, slug, number, id)
        refer(
            run.project, subject.item, signed_in(request.user), read(ReferralSerializer, request.data)["note"]
        )
        return standing(run, subject)

    @extend_schema(summary="Take your flag back")
    def delete(self, request: Request, slug: str, number: int, id: int) -> Response:
        run, subject = access_subject(request, slug, number, id)
        refer(run.project, subject.item, signed_in(request.user), flagged=False)
        return standing(run, subject)


class SimilarView(APIView):
    @extend_schema(
        summary="The training items most like a tested one",
        description="For pairs, cases of other rotations. Until there is an index: 202 and the job.",
        parameters=[ID],
        responses={200: SimilarSerializer(many=True), 202: JobSerializer},
    )
    def get(self, request: Request, slug: str, number: int, id: int) -> Response:
        from modeling.review.similar import similar_to

        found = similar_to(*access_subject(request, slug, number, id))
        if isinstance(found, Job):
            return Response(JobSerializer(found).data, status=202)
        return Response(SimilarSerializer(found, many=True).data)


class CausesView(APIView):
    @extend_schema(summary="The tagged causes, counted in a run", responses=CauseCountSerializer(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        from modeling.review.causes import count_causes

        return Response([vars(count) for count in count_causes(access_run(request, slug, number))])


class TryView(APIView):
    @extend_schema(
        summary="Score a text with this run's model",
        description="The text is not stored. `before` and `after` are a sentence's neighbours.",
        request=TriedTextSerializer,
        responses=PolymorphicProxySerializer("Tried", [TrialSerializer, SameAuthorSerializer], None),
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        run = access_run(request, slug, number)
        given, kind = read(TriedTextSerializer, request.data), family_of(run.project).kind

        from modeling.review.trying import as_text, try_author, try_text
        from modeling.verification.judge import Judge

        if kind == "pair":
            judge = Judge.of(run)
            answer = judge.answer(judge.case(given["text"], given["references"]))
            return Response(SameAuthorSerializer({"run": number, **vars(answer)}).data)
        trial = try_author(run, given["text"]) if kind == "author" else try_text(run, as_text(given))
        return Response(
            {
                "run": number,
                "label": trial.predicted.key,
                "scores": {each.of.key: each.score for each in trial.scores},
                "highlights": HighlightSerializer(trial.marked.highlights, many=True).data,
            }
        )


RUN = "api/projects/<str:slug>/runs/<int:number>/"
ERROR = RUN + "errors/<int:id>/"
urlpatterns = [
    path(ERROR, StandingView.as_view(), name="api-error"),
    path(ERROR + "causes/", TagsView.as_view(), name="api-error-causes"),
    path(ERROR + "flag/", ReferralView.as_view(), name="api-error-flag"),
    path(ERROR + "similar/", SimilarView.as_view(), name="api-similar"),
    path(RUN + "causes/", CausesView.as_view(), name="api-causes"),
    path(RUN + "try/", TryView.as_view(), name="api-try"),
]
