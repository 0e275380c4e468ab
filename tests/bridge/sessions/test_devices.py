import pytest

from bridge.sessions.authority import Scope
from bridge.sessions.devices import CODE_LIFETIME_S, TOKEN_LIFETIME_S, BadCredential, Devices, TooManyGuesses


@pytest.fixture
def devices(database, clock):
    return Devices(database, "owner", clock)


def test_a_code_works_once_however_it_is_typed(devices):
    code = devices.new_code()
    device, credential = devices.redeem(f" {code.lower().replace('-', ' ')} ", "phone")
    assert devices.identify(devices.mint(credential)) == device.caller
    assert Scope.ADMIN not in device.caller.scopes
    with pytest.raises(BadCredential):
        devices.redeem(code, "thief")


@pytest.mark.parametrize("name", ["Chrome on Linux", "x" * 30])
def test_devices_that_give_the_same_name_are_numbered(devices, name):
    names = [devices.redeem(devices.new_code(), name)[0].name for _ in range(3)]
    assert [each.split()[-1] for each in names] == [name.split()[-1], "2", "3"]


def test_codes_and_tokens_expire(devices, clock):
    token = devices.mint(devices.redeem(devices.new_code(), "phone")[1])
    code = devices.new_code()
    clock.now += max(CODE_LIFETIME_S, TOKEN_LIFETIME_S) + 1
    with pytest.raises(BadCredential):
        devices.redeem(code, "phone")
    with pytest.raises(BadCredential):
        devices.identify(token)


def test_guessing_is_limited_for_a_minute(devices, clock):
    code = devices.new_code()
    for _ in range(10):
        with pytest.raises(BadCredential):
            devices.redeem("AAAA-AAAA", "guesser")
    with pytest.raises(TooManyGuesses):
        devices.redeem(code, "guesser")
    clock.now += 61
    assert devices.redeem(code, "phone")[0].name == "phone"


def test_only_a_hash_is_stored_and_it_outlives_a_restart(devices, database, clock):
    _, credential = devices.redeem(devices.new_code(), "phone")
    assert credential not in str(database.rows("SELECT * FROM devices"))
    restarted = Devices(database, "owner", clock)
    assert restarted.identify(restarted.mint(credential)).name == "phone"


def test_the_long_lived_credential_and_a_stretched_token_open_nothing(devices):
    _, credential = devices.redeem(devices.new_code(), "phone")
    prefix, device_id, expiry, signature = devices.mint(credential).split("_")
    for token in (credential, f"{prefix}_{device_id}_{int(expiry) + 1}_{signature}", ""):
        with pytest.raises(BadCredential):
            devices.identify(token)


def test_revoking_ends_tokens_already_minted(devices):
    device, credential = devices.redeem(devices.new_code(), "phone")
    token = devices.mint(credential)
    assert devices.revoke(device.id)
    with pytest.raises(BadCredential):
        devices.identify(token)
