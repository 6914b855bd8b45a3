"""A `Box` that is already in compiled form, so that a kernel receives it as one pointer."""

from typing import Any, cast

from numba import types
from numba.experimental import structref

from postag._jit.decorators import kernel


class CompiledBox(structref.StructRefProxy):
    pass


@cast(Any, structref).register
class CompiledBoxType(types.StructRef):
    pass


cast(Any, structref).define_proxy(CompiledBox, CompiledBoxType, ["value"])


@kernel
def as_struct_ref(value: object) -> CompiledBox:
    return CompiledBox(value)  # type: ignore[no-untyped-call]
