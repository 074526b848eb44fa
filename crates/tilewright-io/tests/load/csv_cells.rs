use tilewright_core::{CellRect, Map};

use crate::folder::{Folder, assert_starts, layer, numbers};

fn load(csv: impl AsRef<[u8]>) -> Result<Map, String> {
    Folder::new().write("c.csv", csv).try_load(&layer("numbers = 'c.csv'"))
}

#[test]
fn the_ways_people_save_a_csv_give_the_same_cells() {
    let utf16: Vec<u8> = "\u{feff}1\t20\t0\r\n4\t0\t6".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "1,20,0\n4,0,6\n",
        "1;20;0\r\n4;0;6",
        "1\t20\t0\r4\t0\t6\r",
        "sep=;\r\n1;20;0\r\n4;0;6",
        "1|20|0\n4|0|6",
        "  1 20  0\n  4  0  6 \n",
        "\u{feff}1,20,0\n4,0,6",
        " 1 ,\t20, 0\n4, 0,\u{a0}6",
        "1,20,0,\n4,0,6,\n",
        "1,20,0,\n4,0,6",
        "\n1,20,0\r\r\n \n4,0,6\n\n  \n,,\n",
        "\"1\",\"20\", \"0\"\n\"4\",\"\",\"6\"",
        "1,20,\n4,,6",
        "1.0,2.000000e+01,0.000\n+4,-0,006",
    ];
    for csv in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let map = load(csv).unwrap();
        assert_eq!(map.bounds(), Some(CellRect::new(0, 0, 3, 2)), "{}", csv.escape_ascii());
        assert_eq!(numbers(&map), [1, 20, 0, 4, 0, 6], "{}", csv.escape_ascii());
    }
}

#[test]
fn a_sheet_that_leaves_cells_blank_may_leave_rows_blank() {
    assert_eq!(numbers(&load(",\n1,\n,\n,2\n").unwrap()), [0, 0, 1, 0, 0, 0, 0, 2]);
    assert_starts(load("1,2\n,\n3,4"), "c.csv: line 2: this row is blank");
}

#[test]
fn a_single_column_holds_the_whole_range() {
    assert_eq!(numbers(&load("4294967295\n0\n7").unwrap()), [u32::MAX, 0, 7]);
    assert_starts(load("0\n-1"), "c.csv: line 2, column 1 (cell 0,1): a number layer holds 0 to 4294967295");
    assert_starts(load("4294967296"), "c.csv: line 1, column 1 (cell 0,0): a number layer holds");
}

#[test]
fn a_ragged_row_is_reported_on_its_line() {
    let message = "c.csv: line 3: this row has 2 cells, but the first row has 3\n  \
                   named in map.toml: line 4, column 11";
    for csv in [
        "1,2,3\n1,2,3\n1,2\n1,2,3",
        "1,2,3\r\n\r\n1,2\r\n",
        "\u{feff}1,2,3,\r1,2,3,\r1,2,",
        "1,,\n1,2,3\n1,2",
    ] {
        assert_eq!(load(csv).unwrap_err(), message, "{csv:?}");
    }
    assert_starts(load("1,2\n1,2,3"), "c.csv: line 2: this row has 3 cells, but the first row has 2");
}

#[test]
fn what_is_not_surely_a_whole_number_is_refused() {
    for field in ["x", "1.5", "1,5", "1,234", "1.000", "2.15E+09", "NaN", "#N/A", "99999999999999999999"] {
        let start = format!("c.csv: line 2, column 2 (cell 1,1): \"{field}\" is not a plain whole number");
        assert_starts(load(format!("1;2\r\n3;{field}\r\n")), &start);
    }
    assert_starts(load("Level\n1,2\n3,4"), "c.csv: line 1, column 1 (cell 0,0): \"Level\" is not");
}

#[test]
fn a_file_without_numbers_is_refused() {
    for csv in ["", "\u{feff}", "\n \n", ",,\n,,"] {
        assert_starts(load(csv), "c.csv: the file has no cells");
    }
}
