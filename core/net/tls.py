"""Which certificates are trusted: the system's, where an office installs its own, and Mozilla's."""

import os
import ssl
import sys
from functools import cache

import certifi
import truststore

# Debian, Red Hat and SUSE. A Python from conda or uv does not look in all of these by itself.
SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
)


@cache
def tls_context(http2: bool = False) -> ssl.SSLContext:
    """One context for each protocol, since clients write what they offer into the context."""
    # On Linux, truststore would parse the whole bundle again for each connection: 30 ms.
    kind = truststore.SSLContext if sys.platform in ("darwin", "win32") else ssl.SSLContext
    context: ssl.SSLContext = kind(ssl.PROTOCOL_TLS_CLIENT)
    bundles = {certifi.where(), *SYSTEM_BUNDLES, os.environ.get("SSL_CERT_FILE", "")}
    for bundle in filter(os.path.isfile, bundles):
        context.load_verify_locations(bundle)
    if folder := os.environ.get("SSL_CERT_DIR") or ssl.get_default_verify_paths().capath:
        context.load_verify_locations(capath=folder)
    return context
