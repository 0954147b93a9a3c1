"""What a handler answers, as JSON."""

import json
from http import HTTPStatus
from typing import Any, TypeAlias

from starlette.responses import Response

Json: TypeAlias = dict[str, Any]


def json_response(content: Json, status: int = HTTPStatus.OK) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")
