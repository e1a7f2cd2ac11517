from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from config.trouble import health

handler400 = "config.trouble.bad_request"
handler500 = "config.trouble.server_error"

urlpatterns = [
    # First, because trying all the others takes a third of a millisecond.
    path("", include("modeling.serving.urls")),
    path("healthz", health, name="health"),
    path("language/", login_not_required(set_language), name="set-language"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("", include("annotation.urls")),
    path("", include("modeling.urls")),
]
