"""From a name such as local:OWNER/NAME to the provider that serves it."""

from disability_affect.errors import UsageError
from disability_affect.generate.providers.local import DEFAULT_MODEL, LocalProvider
from disability_affect.generate.providers.provider import Provider


def choose_provider(model: str) -> Provider:
    scheme, _, name = model.strip().partition(":")
    if scheme == "local":
        return LocalProvider(name)
    raise UsageError(f"{model!r} does not name a model. Write local:NAME, as in local:{DEFAULT_MODEL}")
