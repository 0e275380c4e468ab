"""Spells currency signs as their ISO codes: `£1,200` becomes `GBP 1,200`."""

import re

# "¥" is also the yuan's sign, which English text marks as "CN¥" or "RMB¥".
_CODES = {
    "£￡₤": "GBP", "€₠": "EUR", "¥￥": "JPY", "₹": "INR", "₩￦": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₫": "VND",
    "₴": "UAH", "₦": "NGN", "₱": "PHP", "฿": "THB", "₡": "CRC", "₲": "PYG", "₵": "GHS", "₸": "KZT", "₭": "LAK",
    "₮": "MNT", "₼": "AZN", "₾": "GEL", "֏": "AMD", "؋": "AFN", "৳": "BDT", "៛": "KHR", "⃀": "KGS", "₣": "FRF",
    "₧": "ESP", "₯": "GRD",
    # These have no code, or are shared by several currencies.
    "₿": "BTC", "¢￠": "cents", "₨": "Rs", "﷼": "rial",
}  # fmt: skip
_CODE = {sign: code for signs, code in _CODES.items() for sign in signs}
_CODE |= {"CN¥": "CNY", "RMB¥": "CNY", "JP¥": "JPY", "GB£": "GBP", "E£": "EGP"}
_SIGN = re.compile("|".join(rf"\b{sign}" if len(sign) > 1 else sign for sign in _CODE))
_SIGNED_AMOUNT = re.compile(r"[-+−.]?\w")


def has_currency(text: str) -> bool:
    return not text.isascii() and _SIGN.search(text) is not None


def spell_currencies(text: str) -> str:
    return _SIGN.sub(_spelled, text)


def _spelled(sign: re.Match[str]) -> str:
    before = sign.string[max(sign.start() - 1, 0) : sign.start()].isalnum()
    after = _SIGNED_AMOUNT.match(sign.string, sign.end()) is not None
    return " " * before + _CODE[sign[0]] + " " * after
