"""A `Box` that is already in compiled form, so that a kernel receives it as one pointer."""

from typing import Any, cast

from numba import extending, types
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
    """The caller must keep `value` alive for as long as the box is used."""
    return CompiledBox(_borrowed(value))  # type: ignore[no-untyped-call]


@cast(Any, extending).intrinsic  # type: ignore[untyped-decorator]
def _borrowed(_: Any, value: Any) -> Any:
    """Nested tuples of arrays, without the reference counts that each call would change."""

    def without_counts(context: Any, builder: Any, kind: Any, item: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, item)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        members: Any = kind if isinstance(kind, types.BaseTuple) else ()
        for index, member in enumerate(members):
            borrowed = without_counts(context, builder, member, builder.extract_value(item, index))
            item = builder.insert_value(item, borrowed, index)
        return item

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return without_counts(context, builder, value, values[0])

    return value(value), generate
