"""`@kernel` and `@helper`: Numba's `njit` with postag's options and cache."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba

from postag._jit.cache import attach_cache
from postag._jit.interrupts import deferring_interrupts
from postag.errors import PostagError

_numba: Any = numba

if _numba.config.DISABLE_JIT:
    raise PostagError("postag cannot run uncompiled; unset NUMBA_DISABLE_JIT")


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    dispatcher = _njit(function, nogil=True, **_supported(no_cfunc_wrapper=True))
    attach_cache(dispatcher)
    with suppress(AttributeError):
        dispatcher.compile = deferring_interrupts()(dispatcher.compile)
    return cast(Function, dispatcher)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    options = _supported(
        _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, _njit(function, **options))


def _njit(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = _numba.njit(error_model="numpy", **options)(function)
    # Numba would compile the function again for each constant that it is called with.
    with suppress(AttributeError):
        template_for, unliteral = dispatcher.get_call_template, _numba.types.unliteral

        def without_literals(types: Any, *others: Any, **named: Any) -> Any:
            return template_for(tuple(map(unliteral, types)), *others, **named)

        dispatcher.get_call_template = without_literals
    return dispatcher


def _supported(**options: bool) -> dict[str, bool]:
    """Keep the options that this Numba knows. It would refuse to compile with any other."""
    try:
        known = _numba.core.cpu.CPUTargetOptions
    except AttributeError:
        return {}
    return {name: value for name, value in options.items() if hasattr(known, name)}
