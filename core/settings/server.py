"""Who may use the app when it is shared."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from core.messages import say
from core.settings.base import Address, Section

SHORTEST_PASSWORD = 8


def _check_password(password: SecretStr) -> SecretStr:
    if 0 < len(password) < SHORTEST_PASSWORD:
        raise ValueError(say("A password has at least {n} characters.", n=SHORTEST_PASSWORD))
    return password


Password = Annotated[SecretStr, AfterValidator(_check_password)]


class Oidc(Section):
    base_url: Address = Field(
        "", title="Issuer", description="The address of the OpenID Connect provider."
    )
    client_id: str = Field("", title="Client ID", description="As registered with the issuer.")
    secret: SecretStr = Field(
        SecretStr(""), title="Client secret", description="Sent only to the issuer."
    )
    analysts: list[str] = Field(
        [],
        title="Analysts",
        description="Who may sign in: e-mail addresses, or @example.com for a whole domain.",
    )
    administrators: list[str] = Field(
        [], title="Administrators", description="Who may also change settings, in the same form."
    )
    trust_addresses: bool = Field(
        False,
        title="Trust unmarked addresses",
        description="Accept an address that the issuer does not mark as verified or unverified. "
        "Only for an issuer whose users cannot choose their own address.",
    )

    @property
    def ready(self) -> bool:
        return bool(self.base_url and self.client_id)


class Server(Section):
    password: Password = Field(
        SecretStr(""), title="Password", description="Lets an analyst into the app."
    )
    admin_password: Password = Field(
        SecretStr(""),
        title="Administrator's password",
        description="Also lets its holder change settings, add folders and allow private hosts.",
    )
    oidc: Oidc = Field(default_factory=Oidc, title="Single sign-on")

    @model_validator(mode="after")
    def _check_passwords_differ(self) -> Self:
        if self.password and self.password == self.admin_password:
            raise ValueError(
                say("The two passwords must differ, or every analyst would be an administrator.")
            )
        return self

    @property
    def needs_sign_in(self) -> bool:
        return bool(self.password or self.admin_password or self.oidc.ready)

    @property
    def has_administrator(self) -> bool:
        by_issuer = self.oidc.ready and self.oidc.administrators
        return bool(not self.needs_sign_in or self.admin_password or by_issuer)
