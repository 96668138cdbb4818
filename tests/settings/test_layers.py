import os
import re
import stat

import pytest

from core.errors import SiftdeskError
from core.messages import translate
from core.settings import layers

KIMI, OTHER = "https://api.moonshot.cn/v1", "https://other.example/v1"


def chat_key(**explicit):
    return layers.load(explicit).settings.chat.api_key.get_secret_value()


def test_explicit_beats_the_file_which_beats_the_environment(monkeypatch):
    for name, value in {"MODEL": "env", "TIMEOUT": "1", "CONCURRENCY": "1"}.items():
        monkeypatch.setenv(f"SIFTDESK_CHAT__{name}", value)
    layers.save({"chat": {"timeout": 2, "concurrency": 2}})
    loaded = layers.load({"chat": {"concurrency": 3}})
    chat = loaded.settings.chat
    assert (chat.model, chat.timeout, chat.concurrency) == ("env", 2, 3)
    origins = [
        loaded.origins["chat", name] for name in ("model", "timeout", "concurrency", "enabled")
    ]
    assert origins == ["SIFTDESK_CHAT__MODEL", "file", "explicit", "default"]


def test_a_vendors_variable_goes_to_that_vendor_alone_and_switches_nothing_on(monkeypatch):
    monkeypatch.setenv("MOONSHOT_API_KEY", "from-env")
    assert not layers.load().settings.chat.ready
    assert chat_key(chat={"base_url": KIMI}) == "from-env"
    assert chat_key(chat={"base_url": OTHER}) == ""
    assert chat_key(chat={"base_url": KIMI.replace("https", "http")}) == ""


def test_a_stored_key_does_not_follow_a_changed_host():
    layers.save({"chat": {"base_url": KIMI, "api_key": "stored"}})
    assert chat_key(chat={"base_url": "https://api.moonshot.cn/v2"}) == "stored"
    assert chat_key(chat={"base_url": OTHER}) == ""
    layers.save({"chat": {"base_url": OTHER}})
    assert chat_key() == ""
    assert "stored" not in layers.settings_file().read_text(encoding="utf-8")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_only_its_owner_can_read_the_settings_file():
    layers.save({"chat": {"api_key": "stored"}})
    assert stat.S_IMODE(layers.settings_file().stat().st_mode) == 0o600


def test_none_puts_a_setting_back_to_its_default():
    layers.save({"chat": {"model": "m", "timeout": 5}})
    layers.save({"chat": {"timeout": None}})
    chat = layers.load().settings.chat
    assert (chat.model, chat.timeout) == ("m", 120)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"chat": {"modle": "m"}}, "chat.modle"),
        ({"chat": {"base_url": "localhost:11434"}}, "chat.base_url"),
        ({"chat": {"api_key": "密钥-secret"}}, "chat.api_key"),
        ({"limits": {"sources": 0}}, "limits.sources"),
    ],
)
def test_a_bad_value_is_named_and_not_saved(changes, named):
    with pytest.raises(SiftdeskError, match=named):
        layers.load(changes)
    with pytest.raises(SiftdeskError) as raised:
        layers.save(changes)
    assert "secret" not in str(raised.value)
    assert not layers.settings_file().exists()


@pytest.mark.parametrize(
    ("changes", "english"),
    [
        ({"network": {"retries": 9}}, "Network › Retries is not valid: It must be at most 8."),
        ({"chat": {"timeout": "soon"}}, "Chat model › Timeout is not valid: It must be a number."),
        ({"downloads": {"mirror": "http://a:b"}}, "Model mirror is not valid: An address starts"),
        ({"search": {"types": []}}, "Search › Source types is not valid: It must not be empty."),
        ({"providers": {"custom": {"内网": {"timeout": 0}}}}, "Custom APIs › 内网 › Timeout"),
    ],
)
def test_a_refusal_names_the_field_by_its_label_in_either_language(changes, english):
    with pytest.raises(SiftdeskError, match=english) as raised:
        layers.save(changes)
    assert not re.search("[a-z]", re.sub("https?", "", translate(raised.value.message, "zh")))


def test_saving_tells_which_keys_a_new_address_dropped():
    assert layers.save({"chat": {"base_url": "https://a.example/v1", "api_key": "first"}}) == []
    assert layers.save({"chat": {"base_url": "https://a.example/v2"}}) == []
    assert layers.save({"chat": {"base_url": "https://b.example/v1"}}) == [("chat", "api_key")]


def test_a_damaged_file_is_reported_and_never_overwritten(home):
    home.mkdir()
    layers.settings_file().write_bytes(b'{"chat": {"api_key": "sto')
    for action in (layers.load, lambda: layers.save({"chat": {"model": "m"}})):
        with pytest.raises(SiftdeskError, match="cannot be read"):
            action()
    assert layers.settings_file().read_bytes() == b'{"chat": {"api_key": "sto'


def test_a_full_disk_leaves_the_old_settings_whole(monkeypatch, home):
    def no_space(_):
        raise OSError(28, "No space left on device")

    layers.save({"chat": {"model": "old"}})
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(SiftdeskError, match="disk is full"):
        layers.save({"chat": {"model": "new"}})
    assert layers.load().settings.chat.model == "old"
    assert [path.name for path in home.glob("settings.json*")] == ["settings.json"]


def test_an_override_of_none_changes_nothing_and_hosts_may_be_one_string(monkeypatch):
    monkeypatch.setenv("SIFTDESK_NETWORK__ALLOWED_HOSTS", "wiki.lan, 127.0.0.1:8080")
    layers.save({"chat": {"base_url": OTHER, "model": "m"}})
    settings = layers.load({"chat": {"model": None, "api_key": None}, "network": None}).settings
    assert settings.chat.model == "m"
    assert settings.network.allowed_hosts == ["wiki.lan", "127.0.0.1:8080"]
