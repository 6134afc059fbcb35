#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = byhand::fuzzing::table(bytes));
