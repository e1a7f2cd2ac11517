from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, administrator, signed_in
from annotation.models import Membership, Role, User
from annotation.people.accounts import delete_account, password_link, set_disabled
from annotation.people.members import add_member, change_role, remove_member
from annotation.views.site import link_to


class RoleName(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class MemberSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="user.username", max_length=150)
    role = RoleName()
    active = serializers.BooleanField(source="user.is_active", read_only=True)


class AddedMemberSerializer(MemberSerializer):
    link = serializers.CharField(allow_null=True, help_text="For a new account: sets its password, once.")


class MemberChangeSerializer(serializers.Serializer[Any]):
    role = RoleName(required=False)
    active = serializers.BooleanField(required=False, help_text="False disables the account.")


class AccountSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="username", read_only=True)
    active = serializers.BooleanField(source="is_active")
    administrator = serializers.BooleanField(source="is_superuser", read_only=True)
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)


class PasswordLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField(help_text="Works once, within two days.")


def _membership(request: Request, slug: str, membership_id: int) -> Membership:
    return get_object_or_404(access_project(request.user, slug, Role.OWNER).memberships, id=membership_id)


def _account(request: Request, user_id: int) -> User:
    administrator(request.user)
    return get_object_or_404(User, id=user_id)


def _link(request: Request, user: User) -> Response:
    secret = password_link(user, signed_in(request.user))
    return Response({"link": link_to(request, "set-password", secret)}, status=201)


class MembersView(APIView):
    @extend_schema(summary="List the members", responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        members = access_project(request.user, slug, Role.OWNER).memberships.select_related("user")
        return Response(MemberSerializer(members.order_by("id"), many=True).data)

    @extend_schema(summary="Add a member", request=MemberSerializer, responses={201: AddedMemberSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project, asked = access_project(request.user, slug, Role.OWNER), MemberSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        name, role = asked.validated_data["user"]["username"], asked.validated_data["role"]
        membership, secret = add_member(project, name, role, signed_in(request.user))
        link = secret and link_to(request, "set-password", secret)
        return Response({**MemberSerializer(membership).data, "link": link}, status=201)


class MemberView(APIView):
    @extend_schema(summary="Change a member", request=MemberChangeSerializer, responses=MemberSerializer)
    def patch(self, request: Request, slug: str, membership_id: int) -> Response:
        membership = _membership(request, slug, membership_id)
        asked = MemberChangeSerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        if "active" in asked.validated_data:
            set_disabled(membership.user, not asked.validated_data["active"], signed_in(request.user))
        if "role" in asked.validated_data:
            change_role(membership, asked.validated_data["role"])
        return Response(MemberSerializer(membership).data)

    @extend_schema(summary="Remove a member; their labels stay", responses={204: None})
    def delete(self, request: Request, slug: str, membership_id: int) -> Response:
        remove_member(_membership(request, slug, membership_id))
        return Response(status=204)


class MemberLinkView(APIView):
    @extend_schema(summary="Reset a member's password", request=None, responses={201: PasswordLinkSerializer})
    def post(self, request: Request, slug: str, membership_id: int) -> Response:
        return _link(request, _membership(request, slug, membership_id).user)


class AccountsView(APIView):
    @extend_schema(summary="List the accounts (administrator)", responses=AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        administrator(request.user)
        return Response(AccountSerializer(User.objects.order_by("id"), many=True).data)


class AccountView(APIView):
    @extend_schema(
        summary="Disable or enable an account", request=AccountSerializer, responses=AccountSerializer
    )
    def patch(self, request: Request, user_id: int) -> Response:
        user, asked = _account(request, user_id), AccountSerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        if "is_active" in asked.validated_data:
            set_disabled(user, not asked.validated_data["is_active"], signed_in(request.user))
        return Response(AccountSerializer(user).data)

    @extend_schema(summary="Delete an account; its labels stay", responses={204: None})
    def delete(self, request: Request, user_id: int) -> Response:
        delete_account(_account(request, user_id), signed_in(request.user))
        return Response(status=204)


class AccountLinkView(APIView):
    @extend_schema(
        summary="Reset an account's password", request=None, responses={201: PasswordLinkSerializer}
    )
    def post(self, request: Request, user_id: int) -> Response:
        return _link(request, _account(request, user_id))


MEMBERS = "api/projects/<str:slug>/members/"
urlpatterns = [
    path(MEMBERS, MembersView.as_view(), name="api-members"),
    path(f"{MEMBERS}<int:membership_id>/", MemberView.as_view(), name="api-member"),
    path(f"{MEMBERS}<int:membership_id>/password-link/", MemberLinkView.as_view(), name="api-member-link"),
    path("api/accounts/", AccountsView.as_view(), name="api-accounts"),
    path("api/accounts/<int:user_id>/", AccountView.as_view(), name="api-account"),
    path("api/accounts/<int:user_id>/password-link/", AccountLinkView.as_view(), name="api-account-link"),
]
