"""The error that stands for a fault in what the user gave us."""


class InputError(ValueError):
    """A file, column or setting that cannot be used. The message names the cause and the fix.

    Example:
        >>> try:
        ...     rdi_tf.read_comments("absent.csv")
        ... except rdi_tf.InputError as error:
        ...     print(error)
        absent.csv: no such file.
    """


def check_format_version(what: str, found: object, newest: int) -> None:
    """Refuses stored work whose format this release does not know."""
    if type(found) is not int or not 1 <= found <= newest:
        raise InputError(
            f"{what} has format_version {found!r}, and this release reads up to {newest}. "
            "If a newer rdi_tf wrote it, upgrade."
        )


class InputWarning(UserWarning):
    """Something about the user's input that changes a result. The command line shows these."""
