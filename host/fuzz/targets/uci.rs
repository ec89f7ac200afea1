#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plywire_fuzz::uci(bytes));
