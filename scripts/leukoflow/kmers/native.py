"""How kernels are compiled, and the machine instructions that Numba has no spelling for.

None of these checks bounds. Words are little-endian, as on every platform that Numba supports.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.cgutils import get_or_insert_function
from numba.core.runtime import rtsys
from numba.extending import intrinsic

# Numba widens integers to 64 bits and makes mixed ones signed, so kernels cast often. An unsigned
# index also spares the test for a negative one, which would keep a loop from being vectorised.
u8: Any = np.uint8
u32: Any = np.uint32
u64: Any = np.uint64
i64: Any = np.int64

# For functions that only kernels call.
inline: Callable[[Callable[..., Any]], Any] = cast(Any, njit)(
    forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy"
)
_instruction: Callable[[Callable[..., Any]], Any] = intrinsic

# Kernels take functions and constants from these modules.
_SHARED = [Path(__file__).with_stem(name) for name in ("native", "codes", "keys", "superkmers")]
_SHARED_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in _SHARED))


class _Cache(FunctionCache):
    """Numba's cache of machine code, with two changes that its options do not offer."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba notices edits to a kernel's own file alone, and would run stale code."""
        return *super()._index_key(signature, codegen), _SHARED_CHECKSUM

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import its whole compiler and SciPy, which doubles a job's start-up."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    compiled: Any = njit(cache=True, nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return compiled


_WORD = ir.IntType(64)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, to: Any) -> Any:
    """The address of arguments[0][arguments[1]]."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), to.as_pointer())


@_instruction
def load_word(_: Any, array: Any, index: Any) -> Any:
    """The eight bytes that start at array[index]."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments, _WORD), align=1)

    return types.uint64(array, types.intp), build


@_instruction
def store_word(_: Any, array: Any, index: Any, word: Any) -> Any:
    """Write eight bytes from array[index] on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _pointer(context, builder, signature, arguments, _WORD)
        builder.store(arguments[2], address, align=1)

    return types.void(array, types.intp, types.uint64), build


@_instruction
def equal_bits(_: Any, array: Any, index: Any, byte: Any) -> Any:
    """A bit for each of the 64 bytes from array[index] on, set where it equals `byte`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, lanes = ir.VectorType(ir.IntType(8), 64), ir.VectorType(ir.IntType(32), 64)
        values = builder.load(_pointer(context, builder, signature, arguments, vector), align=1)
        first = builder.insert_element(vector(None), arguments[2], _WORD(0))
        wanted = builder.shuffle_vector(first, first, lanes(None))
        return builder.bitcast(builder.icmp_unsigned("==", values, wanted), _WORD)

    return types.uint64(array, types.intp, types.uint8), build


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring array.flat[index] into the cache. It may lie beyond the array."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, flag = _pointer(context, builder, signature, arguments, _WORD), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # to read, keep near, data

    return types.void(array, types.intp), build


@_instruction
def swap_bytes(_: Any, word: Any) -> Any:
    return types.uint64(types.uint64), lambda _, builder, __, words: builder.bswap(words[0])


@_instruction
def trailing_zeros(_: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.uint64), build


@_instruction
def leading_zeros(_: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.uint64), build


@inline
def bit_length(value: int) -> int:
    return 64 - leading_zeros(value)


@inline
def low_bits(n: int) -> int:
    """A mask of the n lowest bits, n being 0 to 63."""
    return (u64(1) << u64(n)) - u64(1)


@inline
def find_all(array: np.ndarray, size: int, byte: int, places: np.ndarray) -> int:
    """List where array[:size] equals `byte`; return how often. Both arrays need 64 spare items."""
    n = 0
    for start in range(0, size, 64):
        found = equal_bits(array, start, byte)
        # One place is noted without asking whether there is any: the answer is hard to predict.
        while True:
            places[u64(n)] = start + trailing_zeros(found)
            n += found != 0
            found &= found - u64(1)
            if not found:
                break
    while n and places[n - 1] >= size:
        n -= 1
    return n
