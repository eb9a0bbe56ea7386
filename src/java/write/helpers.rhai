// In Rhai a negative index counts from the end. In Java it throws.
fn not_negative(index) {
    if index < 0 { throw `IndexOutOfBoundsException: the index is ${index}`; }
    index
}

// Java's null is ().
fn not_null(value) {
    if value == () { throw "NullPointerException"; }
    value
}

fn new_array(length, item) {
    if length < 0 { throw "NegativeArraySizeException"; }
    let array = [];
    array.pad(length, item);
    array
}

// Rhai copies what Java shares. So a shared object lies in a pool, and is passed as its index.
fn add_to_pool(object) {
    this.push(object);
    this.len() - 1
}

// Rhai takes floats that are nearly equal as equal. This is exact: -1, 0, 1, or () for NaN.
fn float_order(x, y) {
    let gap = x - y;
    if !is_nan(gap) { sign(gap) } else if is_nan(x) || is_nan(y) { () } else { 0 }
}

// In Java, 1 to the power of an infinity or of NaN is NaN.
fn power(x, y) {
    if is_nan(y) || is_infinite(y) && is_nan((x * x - 1.0) * y) { y - y } else { x ** y }
}

// A cast to long stops at the largest one.
fn to_long(x) {
    let excess = x * sign(if is_nan(x) { 0.0 } else { x }) - 9223372036854775808.0;
    if is_nan(excess) || sign(excess) < 0 { return x.to_int(); }
    if sign(x) > 0 { 9223372036854775807 } else { -9223372036854775807 - 1 }
}

// >>> on a long.
fn unsigned_shift(x, places) {
    if places == 0 { x } else { (x >> places) & (9223372036854775807 >> (places - 1)) }
}

// The lowest long, divided by -1, wraps round.
fn long_divide(x, y) {
    if y == -1 { wrapping_mul(x, -1) } else { x / y }
}

fn long_remainder(x, y) {
    if y == -1 { 0 } else { x % y }
}

// A char is a number here. This shows it in the log.
fn letter(code) {
    let letters = [
        " ", "!", "\"", "#", "$", "%", "&", "'", "(", ")", "*", "+", ",", "-", ".", "/",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ":", ";", "<", "=", ">", "?",
        "@", "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O",
        "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z", "[", "\\", "]", "^", "_",
        "`", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o",
        "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "{", "|", "}", "~",
    ];
    if code >= 32 && code < 127 { letters[code - 32] } else if code == 10 { "\n" } else { "?" }
}

// Java has no sets of squares. This gives a bit for each column, the first being the lowest.
fn targets_in_row(board, white, row) {
    let bits = 0;
    for s in board.targets(white) {
        if s.row == row { bits += 1 << s.col; }
    }
    bits
}

// A term of a score that is multiplied later. Its total gains `scale` times what it gives.
fn scaled_term(name, white, value, scale) {
    term(name, white, (scale - 1.0) * value);
    term(name, white, value)
}
