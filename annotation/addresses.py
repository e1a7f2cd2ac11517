from importlib import import_module
from pkgutil import iter_modules

from django.urls import URLPattern


def addresses_in(package: str) -> list[URLPattern]:
    """The `urlpatterns` of a package's modules, in the order of their names."""
    found = iter_modules(import_module(package).__path__, f"{package}.")
    return [each for module in found for each in getattr(import_module(module.name), "urlpatterns", ())]
