"""Routes for pairing, tokens and the list of devices."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from bridge.api import replies, schemas
from bridge.api.door import Door, body
from bridge.api.openapi import shaped
from bridge.app import Bridge
from bridge.sessions.authority import Action
from bridge.sessions.devices import CODE_LIFETIME_S, TOKEN_LIFETIME_S


def pairing_routes(bridge: Bridge, door: Door) -> Blueprint:
    routes = Blueprint("pairing", __name__, url_prefix="/api")
    devices = bridge.core.devices

    @routes.get("/pair")
    @shaped(replies.HowToPair, public=True)
    def how_to_pair() -> ResponseReturnValue:
        """The command that prints a one-time code for this bridge."""
        return {"command": devices.pair_command}

    @routes.post("/pair")
    @shaped(replies.Paired, body=schemas.Pair, public=True)
    def pair() -> ResponseReturnValue:
        """Exchange a one-time code for a device credential."""
        asked = body(schemas.Pair)
        device, credential = devices.redeem(asked.code, asked.name)
        return {"device_id": device.id, "credential": credential}

    @routes.post("/pair/token")
    @shaped(replies.Token, body=schemas.Credential, public=True)
    def mint() -> ResponseReturnValue:
        """Exchange a device credential for a short-lived token."""
        return {"token": devices.mint(body(schemas.Credential).credential), "expires_in_s": TOKEN_LIFETIME_S}

    @routes.post("/devices/code")
    @shaped(replies.Code)
    def new_code() -> ResponseReturnValue:
        """Make a one-time pairing code."""
        door.admit(Action.ADMINISTER)
        code = devices.new_code()
        return {"code": code, "url": f"{door.origin}/#pair={code}", "expires_in_s": CODE_LIFETIME_S}

    @routes.post("/devices")
    @shaped(replies.Paired, status=201, body=schemas.NewDevice)
    def add() -> ResponseReturnValue:
        """Make a credential for an agent or for the Even app's "Add Agent" setting."""
        door.admit(Action.ADMINISTER)
        wanted = body(schemas.NewDevice)
        device, credential = devices.add(wanted.name, wanted.kind)
        return {"device_id": device.id, "credential": credential, "origin": door.origin}, 201

    @routes.get("/devices")
    @shaped(replies.Devices)
    def paired() -> ResponseReturnValue:
        """The paired devices."""
        door.admit(Action.ADMINISTER)
        return {"devices": [device.model_dump() for device in devices.all()]}

    @routes.delete("/devices/<device_id>")
    @shaped(status=204)
    def revoke(device_id: str) -> ResponseReturnValue:
        """Revoke a device, with effect at once."""
        door.admit(Action.ADMINISTER)
        if not devices.revoke(device_id):
            raise NotFound("no such device: `g2hud devices` lists them")
        door.wake()
        return "", 204

    return routes
