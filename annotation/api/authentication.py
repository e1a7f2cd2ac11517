from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.models import User
from annotation.people.tokens import SCORING_PREFIX, token_owner


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := token_owner(key):
            return user, None
        if key.startswith(SCORING_PREFIX):
            raise AuthenticationFailed(_("A scoring token can only score, submit posts and read rulings."))
        raise AuthenticationFailed(_("This token is unknown or has been revoked."))
