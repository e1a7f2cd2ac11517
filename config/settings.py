"""Settings. The environment variables read here are listed in docs/running.md."""

import os
from importlib.util import find_spec
from pathlib import Path

from tzlocal import get_localzone_name

from config.addresses import THIS_MACHINE, site_address
from config.data_folder import data_folder, secret_key
from config.services import broker, database
from config.store import store_named

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder()

SECRET_KEY = os.environ.get("MIWAKE_SECRET_KEY", "") or secret_key(DATA_DIR)
DEBUG = False
SITE_URL, _host = site_address(os.environ.get("MIWAKE_URL", ""))
ALLOWED_HOSTS = [*THIS_MACHINE, _host] if _host else [*THIS_MACHINE]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
# Where other machines reach this server. Without MIWAKE_URL, `serve --host` fills it in.
PUBLIC_URL = "" if _host in THIS_MACHINE else SITE_URL
# The seconds that scoring waits for a newly activated model before it answers with the previous one.
# `serve` sets it; anything else waits to the end.
MODEL_PATIENCE: float | None = None

INSTALLED_APPS = [
    "config",
    "modeling",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.middleware.protect_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "config.request_checks.check_requests",
    "config.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "config.forms.FormRenderer"

DATABASES = {"default": database(os.environ.get("DATABASE_URL", ""), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_APP = "config.celery.app"
BROKER_URL = broker(os.environ.get("REDIS_URL", ""), DATA_DIR)

AUTH_USER_MODEL = "annotation.User"
AUTHENTICATION_BACKENDS = ["annotation.people.sessions.Accounts"]
SESSION_ENGINE = "annotation.people.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"
# Browsers share cookies between ports, and a lab's machine often runs other Django sites.
SESSION_COOKIE_NAME = "miwake_session"
CSRF_COOKIE_NAME = "miwake_csrf"
LANGUAGE_COOKIE_NAME = "miwake_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600

# Miwake speaks plain HTTP, so an address with HTTPS means a proxy, whose headers `serve` then believes.
if SITE_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These ask for HSTS on subdomains and in browsers' preload list, which would bind other people's sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    # Browsers honour this header only over HTTPS, and log an error for it on a lab's plain HTTP.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

LANGUAGE_CODE = "en"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = get_localzone_name() or "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS: list[Path | tuple[str, Path]] = [ASSETS_DIR / "static"]
if (plotly := find_spec("plotly")) and plotly.origin:
    STATICFILES_DIRS.append(("plotly", Path(plotly.origin).parent / "package_data"))
WHITENOISE_USE_FINDERS = True
# File names carry no version, so browsers must ask whether their copy is current.
WHITENOISE_MAX_AGE = 0

MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": store_named(os.environ.get("MIWAKE_STORE", "")),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["annotation.api.rendering.Renderer"],
    "DEFAULT_SCHEMA_CLASS": "annotation.api.schema.Schema",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
    # Exports use `format` for the kind of file.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Miwake",
    "VERSION": "1",
    "DESCRIPTION": (
        "## Signing in\n\nMake a token on your account page, and send it as `Authorization: Bearer TOKEN`."
    ),
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": r"/api(/projects/\{slug\}(?=/.))?",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Their warnings are ordinary 4xx answers and short request queues.
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
