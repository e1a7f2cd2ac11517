from collections.abc import Mapping
from typing import Any

from rest_framework.renderers import JSONRenderer


class Renderer(JSONRenderer):
    def render(self, data: Any, media_type: Any = None, context: Mapping[str, Any] | None = None) -> bytes:
        try:
            return super().render(data, media_type, context)
        except UnicodeEncodeError:
            # An error quotes half an emoji, which strict clients would not read even as an escape.
            return self.encoder_class(ensure_ascii=False).encode(data).encode(errors="replace")
