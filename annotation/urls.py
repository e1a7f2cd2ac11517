"""Each module of views keeps its own addresses at its foot."""

from annotation.addresses import addresses_in

urlpatterns = [*addresses_in("annotation.views"), *addresses_in("annotation.api")]
