#![no_main]

const MAP: &[u8] = b"<map orientation='orthogonal' width='1' height='1' tilewidth='4' tileheight='4'>
    <imagelayer><image source='c.ase'/></imagelayer></map>";

libfuzzer_sys::fuzz_target!(|input: &[u8]| tilewright_fuzz::open_parts("map.tmx", vec![MAP, input]));
