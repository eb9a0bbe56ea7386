//! Java, from its text to machine code.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| plylab_fuzz::compare_backends("fuzzed.java", text));
