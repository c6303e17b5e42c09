"""Takes values from the environment, and keeps them out of messages and logs."""

import json
import logging
import os
import re
import urllib.parse

from rdi_tf.errors import InputError

_VARIABLE = re.compile(r"\$\{([^}]*)\}")


class Credentials(logging.Filter):
    """Fills in each `${NAME}` of the file called `source`, and remembers what to hide."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source
        self._stand_ins: dict[str, str] = {}
        # These two log each request's address, with its query.
        for name in ("urllib3.connection", "urllib3.connectionpool"):
            logging.getLogger(name).addFilter(self)

    def fill(self, template: str, *, in_query: bool = False) -> str:
        """Replaces the variables in `template` with their values."""

        def value_of(variable: re.Match[str]) -> str:
            value = os.environ.get(variable[1], "").strip()
            if not value:
                raise InputError(f"{self._source}: set the environment variable {variable[1]}.")
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"{self._source}: {variable[1]} must be one line of ASCII.")
            self.remember(value, variable[0])
            return urllib.parse.quote(value, safe="") if in_query else value

        return _VARIABLE.sub(value_of, template)

    def remember(self, secret: str, stand_in: str = "***") -> None:
        """Hides `secret` from now on, also as an address or JSON would spell it."""
        in_json = json.dumps(secret)[1:-1]
        quoted = urllib.parse.quote(secret, safe=""), urllib.parse.quote_plus(secret)
        for form in (secret, *quoted, in_json, in_json.replace("/", r"\/")):
            self._stand_ins.setdefault(form, stand_in)

    def hide(self, message: str) -> str:
        """Returns `message` with a stand-in for each secret."""
        if not self._stand_ins:
            return message
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        return re.sub(pattern, lambda secret: self._stand_ins[secret[0]], message)

    def filter(self, record: logging.LogRecord) -> bool:
        """Hides the secrets in a line of urllib3's log."""
        if (hidden := self.hide(record.getMessage())) != record.getMessage():
            record.msg, record.args = hidden, ()
        return True
