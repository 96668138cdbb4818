"""A small OpenID Connect provider on the loopback web. It signs in whoever `claims` names."""

import time
from urllib.parse import urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey

from tests.support.web import Reply

CLIENT = "siftdesk"


class Issuer:
    def __init__(self, web, url=None):
        url = url or web.url
        self.claims = {"email": "analyst@example.org", "email_verified": True}
        self.settings = {
            "base_url": url,
            "client_id": CLIENT,
            "secret": "client-secret",
            "analysts": ["@example.org"],
            "administrators": ["Admin@example.org"],
        }
        self.key = RSAKey.generate_key(2048, {"kid": "1"})
        self._url, self._nonce = url, ""
        web.serve(
            "/.well-known/openid-configuration",
            {
                "issuer": url,
                "authorization_endpoint": web.serve("/authorize", self._authorize),
                "token_endpoint": web.serve("/token", self._token),
                "jwks_uri": web.serve("/keys", {"keys": [self.key.as_dict(private=False)]}),
                "id_token_signing_alg_values_supported": ["RS256"],
            },
        )

    def _authorize(self, request):
        self._nonce = request.query["nonce"]
        answer = urlencode({"code": "granted", "state": request.query["state"]})
        return Reply(status=302, headers={"Location": f"{request.query['redirect_uri']}?{answer}"})

    def _token(self, request):
        now = int(time.time())
        usual = {"iss": self._url, "aud": CLIENT, "sub": "1", "iat": now, "exp": now + 600}
        claims = {**usual, "nonce": self._nonce, **self.claims}
        token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, self.key)
        return {"access_token": "access", "token_type": "Bearer", "id_token": token}
