"""A person's own settings for seeing less abuse."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import signed_in
from annotation.labelling import exposure
from annotation.messages import Refusal
from annotation.models.exposure import Exposure


class WordsField(serializers.ListField):
    child = serializers.CharField(allow_blank=True)

    def to_internal_value(self, data: Any) -> list[str]:
        if isinstance(data, list) and (
            len(data) > exposure.MAX_WORDS or any(len(str(word)) > exposure.MAX_WORD_LENGTH for word in data)
        ):
            raise Refusal(
                "You can mask up to %(words)s words, each of up to %(length)s characters.",
                words=exposure.MAX_WORDS,
                length=exposure.MAX_WORD_LENGTH,
            )
        return list(dict.fromkeys(filter(None, super().to_internal_value(data))))


class ExposureSerializer(serializers.Serializer[Any]):
    notice_read = serializers.BooleanField(help_text="You have seen the content notice.")
    blur = serializers.ChoiceField(
        Exposure.Blur.values, help_text="`likely` also blurs what has no score yet."
    )
    masked_words = WordsField(help_text="The labelling screen masks these. The API sends texts whole.")
    daily_cap = serializers.IntegerField(
        min_value=0,
        max_value=exposure.MAX_CAP,
        help_text="Items that you label as abuse in a day. 0: no cap.",
    )
    stop_at_cap = serializers.BooleanField(help_text="Otherwise you go on with items unlikely to be abuse.")
    break_minutes = serializers.IntegerField(
        min_value=0, max_value=exposure.MAX_BREAK_MINUTES, help_text="Between reminders. 0: none."
    )


class ExposureView(APIView):
    @extend_schema(summary="Your settings for seeing less abuse", responses=ExposureSerializer)
    def get(self, request: Request) -> Response:
        return Response(ExposureSerializer(exposure.exposure_of(signed_in(request.user).id)).data)

    @extend_schema(summary="Change some of them", request=ExposureSerializer, responses=ExposureSerializer)
    def patch(self, request: Request) -> Response:
        form = ExposureSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        changed = exposure.change_exposure(signed_in(request.user).id, form.validated_data)
        return Response(ExposureSerializer(changed).data)


urlpatterns = [path("api/account/exposure/", ExposureView.as_view(), name="api-exposure")]
