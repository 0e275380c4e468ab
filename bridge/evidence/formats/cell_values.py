"""A cell's value and its number format -> what Excel shows."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

# A quoted or escaped literal, a currency, a colour or condition, padding, the digits' places, or any other character.
_TOKEN = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].'
                    r"|(?P<places>General|\.?[#0?][#0?,.]*)|(?P<sign>.)")  # fmt: skip
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, code: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, code)
        case date():
            return _date(value, _LITERAL.sub("", code).lower())
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in code else "")
    return str(value)


def _date(value: date, code: str) -> str:
    """Months in digits come out in ISO order, since Excel's own order depends on the reader's country."""
    day = f"{value:%Y-%m-%d}"
    if "mmm" in code:
        month = f"{value:%B}" if "mmmm" in code else f"{value:%b}"
        day = f"{value.day} {month} {value.year}" if "d" in code else f"{month} {value.year}"
    has_time = isinstance(value, datetime) and "h" in code and (value.hour or value.minute)
    return f"{day} {value:%H:%M}" if has_time else day


def _number(value: float, code: str) -> str:
    # Excel keeps 15 digits, so 0.1 + 0.2 is 0.3.
    general = f"{value:.15g}"
    # Zero takes the first section too, since the dash of its own would not be found or read as an amount.
    sections = _SECTION.findall(code) or ["General"]
    has_own_sign = value < 0 and len(sections) > 1
    tokens = list(_TOKEN.finditer(sections[has_own_sign]))
    places = [token["places"] for token in tokens if token["places"]]
    if len(places) != 1 or "[<" in code or "[>" in code:
        return general  # A fraction, an exponent, a phone number or a format with conditions.
    amount = abs(Decimal(general)) * 100 ** sum(token["sign"] == "%" for token in tokens)
    text = "".join(_digits(amount, token[0]) if token["places"] else _literal(token) for token in tokens).strip()
    # A section may mark a loss by its colour alone.
    return f"-{text}" if value < 0 and not (has_own_sign and ("-" in text or "(" in text)) else text


def _literal(token: re.Match[str]) -> str:
    return token[token.lastgroup] if token.lastgroup else ""


def _digits(amount: Decimal, places: str) -> str:
    if places == "General":
        return f"{amount:f}"
    # Each comma at the end stands for a thousand.
    amount /= 1000 ** (len(places) - len(places.rstrip(",")))
    whole, _, fraction = places.rstrip(",").partition(".")
    rounded = _EXACT.quantize(amount, Decimal(10) ** -len(fraction))
    before, _, after = (f"{rounded:,f}" if "," in whole else f"{rounded:f}").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")
