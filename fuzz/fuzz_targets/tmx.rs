#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tilewright_fuzz::open("map.tmx", input));
