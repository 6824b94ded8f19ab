"""Numbers to decimal text and back. Each writer returns the number of bytes that it wrote."""

import numpy as np

from embedtool.kernels.types import Bytes, BytesOut, DoublesOut, Floats, Floats2, Ints, IntsOut, Longs
from embedtool.runtime.compiler import inline, kernel

WIDEST = 17  # the bytes of any float32 or id, with the separator after it

_REACH = 64  # beyond these powers of ten, 18 digits are zero or infinite as float32
_POWERS = np.array([float(f"1e{power}") for power in range(-_REACH, _REACH + 1)])
_MARGIN = 1e-14  # keeps a decimal clear of ties, so that it reads the same directly as by way of float64
_TAB, _NEWLINE, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _COLON, _E, _A, _N = b"\t\n +-.09:ean"
_LOWER_CASE = 32


@inline
def _digit_count(number: int) -> int:
    count = 1
    while number >= _POWERS[_REACH + count]:
        count += 1
    return count


@inline
def _put(out: BytesOut, at: int, byte: int) -> int:
    out[np.uint64(at)] = byte
    return at + 1


@inline
def _put_digits(out: BytesOut, at: int, number: int, decimals: int) -> int:
    """Write number / 10^decimals, which is not negative."""
    length = max(_digit_count(number), decimals + 1) + (decimals > 0)
    left, ten = np.uint64(number), np.uint64(10)
    for place in range(length):
        if decimals and place == decimals:
            _put(out, at + length - 1 - place, _POINT)
        else:
            _put(out, at + length - 1 - place, _ZERO + np.int64(left % ten))
            left //= ten
    return at + length


@inline
def _shortest(size: float, binary_exponent: int) -> tuple[int, int]:
    """Few digits m, and a power p, such that m 10^p rounds to this positive float32. Nine digits always do."""
    exponent = (binary_exponent * 1233 >> 12) + 2  # 1233 / 4096 is log10(2)
    while _POWERS[_REACH + exponent] > size:
        exponent -= 1
    digits, power = 0, 0
    for power in range(exponent - 5, exponent - 9, -1):
        digits = int(size * _POWERS[_REACH - power] + 0.5)
        back = digits * _POWERS[_REACH + power]
        if np.float32(back * (1 - _MARGIN)) == size and np.float32(back * (1 + _MARGIN)) == size:
            break
    while digits % 10 == 0:
        digits, power = digits // 10, power + 1
    return digits, power


@inline
def _put_float(out: BytesOut, at: int, value: float) -> int:
    bits, size = np.float32(value).view(np.int32), abs(np.float64(value))
    if not size < np.inf:
        return _put(out, _put(out, _put(out, at, _N), _A), _N)
    out[np.uint64(at)] = _MINUS
    at += 1 if bits < 0 else 0
    if size < 1e15 and size == np.floor(size):
        return _put_digits(out, at, np.int64(size), 0)
    digits, power = _shortest(size, (bits >> 23 & 255) - 127)
    if 1e-4 <= size < 1e15:
        return _put_digits(out, at, digits, -power)
    decimals = _digit_count(digits) - 1
    at = _put(out, _put_digits(out, at, digits, decimals), _E)
    return _put_digits(out, _put(out, at, _MINUS if size < 1 else _PLUS), abs(power + decimals), 0)


@kernel
def write_rows(values: Floats2, separator: int, out: BytesOut) -> int:
    """A line for each row."""
    at = 0
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            ending = separator if column + 1 < values.shape[1] else _NEWLINE
            at = _put(out, _put_float(out, at, values[row, column]), ending)
    return at


@kernel
def write_entries(indptr: Longs, indices: Ints, data: Floats, first: int, by_row: bool, out: BytesOut) -> int:
    """Lines `row column value`, from 1, after `first` earlier rows; or `by_row`, `entries column:value...`, from 0."""
    at = 0
    for row in range(len(indptr) - 1):
        if by_row:
            at = _put_digits(out, at, indptr[row + 1] - indptr[row], 0)
        for entry in range(indptr[row], indptr[row + 1]):
            if not by_row:
                at = _put_digits(out, at, first + row + 1, 0)
            at = _put_digits(out, _put(out, at, _SPACE), indices[entry] + (0 if by_row else 1), 0)
            at = _put_float(out, _put(out, at, _COLON if by_row else _SPACE), data[entry])
            if not by_row:
                at = _put(out, at, _NEWLINE)
        if by_row:
            at = _put(out, at, _NEWLINE)
    return at


@inline
def _byte(text: Bytes, at: int) -> np.int64:
    return np.int64(text[np.uint64(at)])


@inline
def _read_digits(text: Bytes, at: int, number: int) -> tuple[int, int, int]:
    """Where the digits end, `number` with as many of them appended as fit, and how many did."""
    taken = 0
    while _ZERO <= _byte(text, at) <= _NINE:
        if number < 10**17:
            number, taken = 10 * number + _byte(text, at) - _ZERO, taken + 1
        at += 1
    return at, number, taken


@inline
def _read_sign(text: Bytes, at: int) -> tuple[int, int]:
    byte = _byte(text, at)
    return at + ((byte == _MINUS) | (byte == _PLUS)), 1 - 2 * (byte == _MINUS)


@inline
def _read_number(text: Bytes, at: int) -> tuple[int, float]:
    """Where the number at this place ends, and its value, which is NaN if there is none."""
    start, sign = _read_sign(text, at)
    at, digits, whole = _read_digits(text, start, 0)
    power, decimals = at - start - whole, 0
    if _byte(text, at) == _POINT:
        at, digits, decimals = _read_digits(text, at + 1, digits)
    if not whole + decimals:
        return at, np.nan
    if _byte(text, at) | _LOWER_CASE == _E:
        at, direction = _read_sign(text, at + 1)
        at, exponent, taken = _read_digits(text, at, 0)
        if not taken:
            return at, np.nan
        power += direction * exponent
    power -= decimals
    scale = _POWERS[_REACH + min(abs(power), _REACH)]
    return at, sign * (digits / scale if power < 0 else digits * scale)


@inline
def _ends_field(byte: int, separator: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _NEWLINE) | (byte == separator)


@kernel
def read_fields(text: Bytes, separator: int, values: DoublesOut, starts: IntsOut, line_ends: IntsOut) -> int:
    """Cut text that ends in a newline into fields, at runs of blanks and separators, and return their number.

    A field's value is NaN unless it is a number. `line_ends` counts the fields up to the end of each line.
    """
    at = fields = lines = 0
    while at < len(text):
        if _byte(text, at) == _NEWLINE:
            line_ends[lines] = fields
            lines += 1
        if _ends_field(_byte(text, at), separator):
            at += 1
            continue
        starts[fields] = at
        at, value = _read_number(text, at)
        while not _ends_field(_byte(text, at), separator):
            at, value = at + 1, np.nan
        values[fields] = value
        fields += 1
    return fields
