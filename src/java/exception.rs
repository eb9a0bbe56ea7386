//! The classes of exception that can be thrown and caught.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exception(pub &'static str);

/// Each class with its subclasses.
const HIERARCHY: [(&str, &[&str]); 7] = [
    ("Throwable", &["Exception", "Error"]),
    ("Error", &["AssertionError"]),
    ("Exception", &["RuntimeException"]),
    (
        "RuntimeException",
        &[
            "ArithmeticException",
            "ClassCastException",
            "ConcurrentModificationException",
            "EmptyStackException",
            "IllegalArgumentException",
            "IllegalStateException",
            "IndexOutOfBoundsException",
            "NegativeArraySizeException",
            "NoSuchElementException",
            "NullPointerException",
            "UnsupportedOperationException",
        ],
    ),
    ("IllegalArgumentException", &["IllegalFormatException", "NumberFormatException"]),
    (
        "IllegalFormatException",
        &[
            "DuplicateFormatFlagsException",
            "FormatFlagsConversionMismatchException",
            "IllegalFormatConversionException",
            "IllegalFormatFlagsException",
            "IllegalFormatPrecisionException",
            "IllegalFormatWidthException",
            "MissingFormatArgumentException",
            "MissingFormatWidthException",
            "UnknownFormatConversionException",
        ],
    ),
    ("IndexOutOfBoundsException", &["ArrayIndexOutOfBoundsException"]),
];

impl Exception {
    pub const ANY: Self = Self("Throwable");
    pub const ARITHMETIC: Self = Self("ArithmeticException");
    pub const ARRAY_INDEX: Self = Self("ArrayIndexOutOfBoundsException");
    pub const FORMAT: Self = Self("IllegalFormatException");
    pub const FORMAT_CONVERSION: Self = Self("IllegalFormatConversionException");
    pub const FORMAT_DUPLICATE_FLAGS: Self = Self("DuplicateFormatFlagsException");
    pub const FORMAT_FLAGS: Self = Self("IllegalFormatFlagsException");
    pub const FORMAT_FLAGS_MISMATCH: Self = Self("FormatFlagsConversionMismatchException");
    pub const FORMAT_MISSING_ARGUMENT: Self = Self("MissingFormatArgumentException");
    pub const FORMAT_MISSING_WIDTH: Self = Self("MissingFormatWidthException");
    pub const FORMAT_PRECISION: Self = Self("IllegalFormatPrecisionException");
    pub const FORMAT_UNKNOWN_CONVERSION: Self = Self("UnknownFormatConversionException");
    pub const FORMAT_WIDTH: Self = Self("IllegalFormatWidthException");
    pub const LIST_INDEX: Self = Self("IndexOutOfBoundsException");
    pub const MODIFICATION: Self = Self("ConcurrentModificationException");
    pub const NEGATIVE_SIZE: Self = Self("NegativeArraySizeException");
    pub const NULL: Self = Self("NullPointerException");

    pub fn named(name: &str) -> Option<Self> {
        let mut names = HIERARCHY.iter().flat_map(|family| family.1).chain([&Self::ANY.0]);
        names.find(|known| **known == name).map(|name| Self(name))
    }

    pub fn is_a(self, class: Self) -> bool {
        let parent = HIERARCHY.iter().find(|family| family.1.contains(&self.0));
        self == class || parent.is_some_and(|parent| Self(parent.0).is_a(class))
    }
}
