use png::ColorType::{Grayscale, Rgba};

use crate::folder::{Folder, header, layer};

#[test]
fn a_declared_size_is_refused_before_anything_is_decoded() {
    let (folder, cells) = (Folder::new(), layer("numbers = 'c.png'"));
    folder
        .raw_png("c.png", header(131_073, 1, Grayscale, 8), &[0])
        .refuses(&cells, "c.png: 131073x1 cells are too");
    folder
        .raw_png("c.png", header(70_000, 70_000, Grayscale, 1), &[0])
        .refuses(&cells, "c.png: 70000x70000 cells");
    folder.raw_png("c.png", header(50_000, 50_000, Grayscale, 8), &[0]);
    folder
        .refuses(&cells.repeat(2), "map.toml: line 4, column 11: 2 layers of 50000x50000 cells are too many");

    let mut interlaced = header(20_000, 20_000, Grayscale, 8);
    interlaced.interlaced = true;
    folder.raw_png("c.png", interlaced, &[0]).refuses(&cells, "c.png: this interlaced PNG unpacks to");

    folder.write("c.csv", "1").raw_png("big.png", header(16_384, 16_384, Rgba, 8), &[0]);
    folder.refuses(&layer("tiles = 'c.csv'\ntileset = 'big.png'"), "big.png: the image is 16384x16384");
}

#[test]
fn long_files_and_lists_are_refused() {
    let (folder, cells) = (Folder::new(), layer("numbers = 'c.csv'"));
    folder.refuses(&cells.repeat(1025), "map.toml: line 3075, column 8: too many layers: 1024 is the most");
    folder.refuses(&" ".repeat(4 << 20), "map.toml: the file has 4194318 bytes, and 4 MiB is the most");
    folder.write("c.csv", "1,".repeat(131_073)).refuses(&cells, "c.csv: 131073x1 cells are too many");
    folder.write("c.csv", "1\n".repeat(131_073)).refuses(&cells, "c.csv: 1x131073 cells are too many");
    folder.write("c.csv", "1".repeat(5 << 20)).refuses(&cells, "c.csv: line 1: this row is too long");
}
