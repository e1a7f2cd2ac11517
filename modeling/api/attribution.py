from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from modeling.attribution.limits import CANDIDATES, FEWEST_CHARACTERS, MOST_CANDIDATES, MOST_CHARACTERS
from modeling.attribution.projects import access_attribution

TRIAL_FIELDS = ("length", "texts", "candidates", "first", "top_three")


class WhoWroteSerializer(serializers.Serializer[None]):
    text = serializers.CharField(
        trim_whitespace=False, allow_blank=True, help_text=f"Up to {MOST_CHARACTERS:,} characters."
    )
    candidates = serializers.IntegerField(default=CANDIDATES, min_value=1, max_value=MOST_CANDIDATES)


EVIDENCE = inline_serializer(
    "AuthorEvidence",
    {
        "view": serializers.CharField(help_text="The kind of feature."),
        "feature": serializers.CharField(),
        "weight": serializers.FloatField(help_text="How much nearer it brings the text to the author."),
        "count": serializers.IntegerField(help_text="How often the text has it."),
        "spans": serializers.ListField(
            child=serializers.ListField(child=serializers.IntegerField()),
            help_text="Start and end of its first places in the text, in code points.",
        ),
    },
    many=True,
)
RANKING = inline_serializer(
    "AuthorRanking",
    {
        "run": serializers.IntegerField(),
        "cannot_tell": serializers.BooleanField(
            help_text=f"Under {FEWEST_CHARACTERS} characters, or hardly Japanese."
        ),
        "characters": serializers.IntegerField(help_text="White space aside."),
        "authors": serializers.IntegerField(help_text="How many the model knows."),
        "candidates": inline_serializer(
            "AuthorCandidate",
            {
                "author": serializers.CharField(help_text="The label's key."),
                "score": serializers.FloatField(help_text="A share among the known authors only."),
                "evidence": EVIDENCE,
            },
            many=True,
        ),
        "measured": serializers.DictField(
            allow_null=True,
            help_text="On held-out texts of `length` characters, how often the author came `first` and in "
            "the `top_three`, with the number of `texts` and `candidates`. Null if none was tried.",
        ),
    },
)


class WhoWroteView(APIView):
    @extend_schema(
        summary="Rank the candidate authors of a text",
        description="Evidence, not proof: the author may be none of them. The text is not stored. "
        "No model yet, or too long a text: 422.",
        request=WhoWroteSerializer,
        responses=RANKING,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_attribution(request.user, slug)
        given = WhoWroteSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        from modeling.attribution.scoring import scorer

        ranker = scorer(project)
        ranking = ranker.rank(given.validated_data["text"], given.validated_data["candidates"])
        return Response(
            {
                "run": ranker.run_number,
                "cannot_tell": not ranking.candidates,
                "characters": ranking.characters,
                "authors": ranking.authors,
                "candidates": [
                    {
                        "author": each.author.key,
                        "score": each.score,
                        "evidence": [*map(asdict, each.evidence)],
                    }
                    for each in ranking.candidates
                ],
                "measured": ranking.trial and {name: ranking.trial[name] for name in TRIAL_FIELDS},
            }
        )


urlpatterns = [path("api/projects/<str:slug>/who-wrote/", WhoWroteView.as_view(), name="api-who-wrote")]
