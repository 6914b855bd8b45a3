"""What defines a frozen attrs object: the arguments that build it again."""

from functools import partial
from typing import Any, SupportsIndex

import attrs

from postag.deferred import built


def arguments_of(instance: Any) -> dict[str, Any]:
    fields = attrs.fields(type(instance))
    return {field.alias: built(getattr(instance, field.name)) for field in fields if field.init}


class PickledByArguments:
    """Leaves derived tables out of a pickle, and makes its arrays read-only again."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if not attrs.has(type(self)):
            return super().__reduce_ex__(protocol)
        return partial(type(self), **arguments_of(self)), ()
