"""The errors that SKE raises on purpose. Each message names the thing, the cause and the way out."""


class SkeError(Exception):
    """A failure that the user can act on; the command prints it as one line."""


class UsageError(SkeError, ValueError):
    """An argument or option makes no sense."""


class InputError(SkeError, ValueError):
    """A file or a text cannot be processed."""


class ModelError(SkeError):
    """A model cannot be found, fetched or run."""


class StorageError(SkeError):
    """A folder or an object cannot be read, written or trusted."""


def describe(error: OSError) -> str:
    """`path: cause`, without the error number."""
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
