"""The array types in kernel signatures. All are C-contiguous, and a kernel writes only to those that end in Out."""

from typing import Annotated

import numba
import numpy as np


def _array(dtype: str, dimensions: int = 1, *, out: bool = False) -> object:
    return numba.types.Array(getattr(numba.types, dtype), dimensions, "C", readonly=not out)


Single = Annotated[float, numba.float32]
Seed = Annotated[np.uint64, numba.uint64]

Bytes = Annotated[np.ndarray, _array("uint8")]
BytesOut = Annotated[np.ndarray, _array("uint8", out=True)]
Ints = Annotated[np.ndarray, _array("int32")]
IntsOut = Annotated[np.ndarray, _array("int32", out=True)]
Longs = Annotated[np.ndarray, _array("int64")]
LongsOut = Annotated[np.ndarray, _array("int64", out=True)]
Floats = Annotated[np.ndarray, _array("float32")]
FloatsOut = Annotated[np.ndarray, _array("float32", out=True)]
Doubles = Annotated[np.ndarray, _array("float64")]
DoublesOut = Annotated[np.ndarray, _array("float64", out=True)]
ShortsOut = Annotated[np.ndarray, _array("uint16", out=True)]
Places = Annotated[np.ndarray, _array("uint32")]
PlacesOut = Annotated[np.ndarray, _array("uint32", out=True)]
SeedsOut = Annotated[np.ndarray, _array("uint64", out=True)]

Shorts2 = Annotated[np.ndarray, _array("uint16", 2)]
Shorts2Out = Annotated[np.ndarray, _array("uint16", 2, out=True)]
Places2 = Annotated[np.ndarray, _array("uint32", 2)]
Ints2 = Annotated[np.ndarray, _array("int32", 2)]
Ints2Out = Annotated[np.ndarray, _array("int32", 2, out=True)]
Longs2 = Annotated[np.ndarray, _array("int64", 2)]
Longs2Out = Annotated[np.ndarray, _array("int64", 2, out=True)]
Floats2 = Annotated[np.ndarray, _array("float32", 2)]
Floats2Out = Annotated[np.ndarray, _array("float32", 2, out=True)]
Doubles2Out = Annotated[np.ndarray, _array("float64", 2, out=True)]

Ints3Out = Annotated[np.ndarray, _array("int32", 3, out=True)]
Floats3 = Annotated[np.ndarray, _array("float32", 3)]
Floats3Out = Annotated[np.ndarray, _array("float32", 3, out=True)]
