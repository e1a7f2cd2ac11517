"""Each module of views keeps its own addresses at its foot."""

from annotation.addresses import addresses_in

urlpatterns = [*addresses_in("modeling.views"), *addresses_in("modeling.api")]
