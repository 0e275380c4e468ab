"""Routes for pairing, tokens and the list of devices."""

from werkzeug.exceptions import NotFound

from bridge.api import replies, schemas
from bridge.api.routing import Api, Json
from bridge.sessions import Action
from bridge.sessions.devices import CODE_LIFETIME_S, TOKEN_LIFETIME_S, Devices


def add_routes(api: Api, devices: Devices) -> None:
    @api.get("/api/pair", replies.HowToPair, public=True)
    def how_to_pair() -> Json:
        """The command that prints a one-time code for this bridge."""
        return {"command": devices.pair_command}

    @api.post("/api/pair", replies.Paired, public=True)
    def pair(body: schemas.Pair) -> Json:
        """Exchange a one-time code for a device credential."""
        device, credential = devices.redeem(body.code, body.name)
        return {"device_id": device.id, "credential": credential}

    @api.post("/api/pair/token", replies.Token, public=True)
    def mint(body: schemas.Credential) -> Json:
        """Exchange a device credential for a short-lived token."""
        return {"token": devices.mint(body.credential), "expires_in_s": TOKEN_LIFETIME_S}

    @api.post("/api/devices/code", replies.Code, needs=[Action.ADMINISTER])
    def new_code() -> Json:
        """Make a one-time pairing code."""
        code = devices.new_code()
        return {"code": code, "url": f"{api.door.origin}/#pair={code}", "expires_in_s": CODE_LIFETIME_S}

    @api.post("/api/devices", replies.Paired, needs=[Action.ADMINISTER], status=201)
    def add(body: schemas.NewDevice) -> Json:
        """Make a credential for an agent or for the Even app's "Add Agent" setting."""
        device, credential = devices.add(body.name, body.kind)
        return {"device_id": device.id, "credential": credential, "origin": api.door.origin}

    @api.get("/api/devices", replies.Devices, needs=[Action.ADMINISTER])
    def paired() -> Json:
        """The paired devices."""
        return {"devices": [device.model_dump() for device in devices.all()]}

    @api.delete("/api/devices/<device_id>", needs=[Action.ADMINISTER], status=204)
    def revoke(device_id: str) -> None:
        """Revoke a device, with effect at once."""
        if not devices.revoke(device_id):
            raise NotFound("no such device: `g2hud devices` lists them")
        api.door.wake()
