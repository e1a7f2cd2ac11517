"""The live filter's monitor and webhook."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.fields import IdField
from annotation.models import Project, Role
from modeling.moderation import monitor, webhooks


class MonitorQuerySerializer(serializers.Serializer[Any]):
    days = serializers.IntegerField(min_value=1, max_value=monitor.MAX_DAYS, default=monitor.DAYS)


class MonitorShareSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    low = serializers.FloatField(help_text="With `high`, its 95% interval.")
    high = serializers.FloatField()


class MonitorPeriodSerializer(serializers.Serializer[Any]):
    start = serializers.DateTimeField()
    posts = serializers.IntegerField()
    held = serializers.IntegerField()
    watched = serializers.IntegerField(help_text="Would have been held outside watch-only mode.")
    held_share = serializers.FloatField(allow_null=True)
    ruled = serializers.IntegerField(help_text="Rulings on held and watched posts.")
    overturned = MonitorShareSerializer(
        allow_null=True, help_text="The share of them that restored the post."
    )
    checked = serializers.IntegerField(help_text="Spot checks with a ruling.")
    found = serializers.IntegerField(help_text="Those that got a held label.")
    missed = MonitorShareSerializer(allow_null=True, help_text="The estimated share of allowed posts.")
    estimated_misses = serializers.IntegerField(allow_null=True)
    median_wait = serializers.FloatField(allow_null=True, help_text="Seconds from holding to ruling.")
    longest_wait = serializers.FloatField(allow_null=True)
    mean_risk = serializers.FloatField(allow_null=True)
    run = serializers.IntegerField(allow_null=True, help_text="The one that decided the most posts.")
    drift = serializers.FloatField(allow_null=True, help_text="Stability index against its first posts.")


class MonitorSerializer(serializers.Serializer[Any]):
    by_hour = serializers.BooleanField(help_text="Otherwise the periods are days.")
    waiting = serializers.DictField(child=serializers.IntegerField(), help_text="Now, by reason.")
    oldest_wait = serializers.FloatField(allow_null=True, help_text="Seconds, of the posts held now.")
    total = MonitorPeriodSerializer()
    periods = MonitorPeriodSerializer(many=True)


class WebhookAddressSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(max_length=webhooks.MAX_URL_LENGTH)
    new_secret = serializers.BooleanField(default=False)


class WebhookSecretSerializer(serializers.Serializer[Any]):
    secret = serializers.CharField(allow_null=True, help_text="Only when it is new. It is not shown again.")


class WebhookRetrySerializer(serializers.Serializer[Any]):
    skip = IdField(required=False, help_text="The cursor of the next event, to give it up.")


class DeliverySerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="Only its host, unless you are the site's administrator.")
    undelivered = serializers.IntegerField()
    cursor = serializers.IntegerField(help_text="Of the last event that is done with.")
    delivered = serializers.DateTimeField(allow_null=True)
    failures = serializers.IntegerField(help_text="In a row.")
    problem = serializers.CharField(allow_null=True)
    next_attempt = serializers.DateTimeField(allow_null=True)
    stopped = serializers.BooleanField(help_text="The receiver answered 410.")


def _asked(request: Request, slug: str, form: serializers.Serializer[Any]) -> tuple[Project, dict[str, Any]]:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form.is_valid(raise_exception=True)
    return project, form.validated_data


class MonitorView(APIView):
    @extend_schema(
        summary="How the live filter is doing",
        parameters=[MonitorQuerySerializer],
        responses=MonitorSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        project, asked = _asked(request, slug, MonitorQuerySerializer(data=request.query_params))
        return Response(MonitorSerializer(monitor.monitor(project, **asked)).data)


class WebhookView(APIView):
    @extend_schema(summary="The webhook's deliveries", responses=DeliverySerializer)
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        if not (delivery := webhooks.delivery_of(project, signed_in(request.user))):
            raise Http404
        return Response(DeliverySerializer(delivery).data)

    @extend_schema(
        summary="Set the webhook, as the site's administrator",
        request=WebhookAddressSerializer,
        responses=WebhookSecretSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        project, user = access_project(request.user, slug, Role.RESEARCHER), signed_in(request.user)
        webhooks.require_administrator(user)
        asked = WebhookAddressSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        return Response({"secret": webhooks.set_webhook(project, by=user, **asked.validated_data)})

    @extend_schema(summary="Remove the webhook, as the site's administrator", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        webhooks.remove_webhook(access_project(request.user, slug, Role.RESEARCHER), signed_in(request.user))
        return Response(status=204)


class WebhookRetryView(APIView):
    @extend_schema(summary="Try the webhook again now", request=WebhookRetrySerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        project, asked = _asked(request, slug, WebhookRetrySerializer(data=request.data))
        webhooks.retry_now(project, **asked)
        return Response(status=204)


FILTER = "api/projects/<str:slug>/filter/"
urlpatterns = [
    path(FILTER + "monitor/", MonitorView.as_view(), name="api-monitor"),
    path(FILTER + "webhook/", WebhookView.as_view(), name="api-webhook"),
    path(FILTER + "webhook/retry/", WebhookRetryView.as_view(), name="api-webhook-retry"),
]
