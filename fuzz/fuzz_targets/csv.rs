#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for keys in ["numbers = 'c.csv'", "tiles = 'c.csv'\ntileset = 'a.png'\nfirst = 0"] {
        let manifest = format!("tile_size = 4\n[[layer]]\nname = 'l'\n{keys}");
        tilewright_fuzz::open_parts("map.toml", vec![manifest.as_bytes(), input]);
    }
});
