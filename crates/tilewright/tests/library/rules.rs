//! Layers that rules derive from numbers.

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Checker, Color, Error, Flip, GeneratorId, Interest, LayerId, LayerKind, Map,
    Rule, Rules, Samples, StackedTile, StreamOptions, Streamer, Tileset, TilesetOptions, Value,
};

use crate::support::{BLUE, Backend, GREEN, RED, camera_at, drawn, noise, swatches};

const CLEAR_RED: Color = Color::rgba(255, 0, 0, 128);

struct Level {
    map: Map,
    numbers: LayerId,
    tiles: LayerId,
}

impl Level {
    fn new(mut map: Map) -> Self {
        Self {
            numbers: map.add_layer("numbers", LayerKind::Numbers),
            tiles: map.add_layer("tiles", LayerKind::Tiles),
            map,
        }
    }

    fn with(mut self, rules: &Rules) -> Self {
        self.map.set_rules(self.tiles, self.numbers, rules).unwrap();
        self
    }

    fn stacks(&self, rect: CellRect) -> Vec<Vec<StackedTile>> {
        rect.cells().map(|cell| self.map.layer(self.tiles).stack(cell)).collect()
    }
}

fn rule(pattern: &str) -> Rule {
    Rule::new(pattern).unwrap()
}

/// Tiles `a` to `c` are opaque, and `d` is not.
fn lettered(rules: impl IntoIterator<Item = Rule>) -> Rules {
    Rules::new(&swatches(&mut Map::new([4, 4]).unwrap(), &[RED, GREEN, BLUE, CLEAR_RED]), rules).unwrap()
}

/// Rows of digits give rows of stacks, each from the bottom up. A capital is a flipped tile.
fn derived(rules: &Rules, rows: &str) -> String {
    let rows = Vec::from_iter(rows.split('/'));
    let rect = CellRect::new(0, 0, rows[0].len() as u32, rows.len() as u32);
    let mut level = Level::new(Map::bounded([4, 4], rect).unwrap()).with(rules);
    let numbers = Vec::from_iter(rows.concat().bytes().map(|digit| u32::from(digit - b'0')));
    level.map.layer_mut(level.numbers).write(rect, &numbers).unwrap();
    let letter = |it: &StackedTile| {
        let first = if it.tile().flip() == Flip::NONE { b'a' } else { b'A' };
        char::from(first + level.map.tile_source(it.tile()).unwrap().1 as u8)
    };
    let cell = |stack: Vec<StackedTile>| {
        if stack.is_empty() { ".".into() } else { stack.iter().map(letter).collect() }
    };
    let cells: Vec<String> = level.stacks(rect).into_iter().map(cell).collect();
    Vec::from_iter(cells.chunks(rows[0].len()).map(|row| row.join(" "))).join("/")
}

#[test]
fn each_option_places_the_tiles_that_it_says() {
    let fill = || rule("1").tiles([1]);
    for (rules, rows, expected) in [
        (vec![rule("0 1 .").tiles([0]), fill()], "01110", ". a b b ."),
        (vec![rule("0 1 .").tiles([0]).flips(true, false), fill()], "01110", ". a b A ."),
        (vec![rule("!1 1|2 .").tiles([0])], "21120", ". a . . ."),
        (vec![rule("0 1 .").tiles([0]), fill()], "11", "b b"),
        (vec![rule("0 1 .").tiles([0]).outside(0), fill()], "11", "a b"),
        (vec![rule("1").tiles([3]).break_on_match(false), fill()], "10", "bd ."),
        (vec![rule("1").tiles([0]).break_on_match(false), fill()], "10", "a ."),
        (vec![rule("1").stamp([[0, 1], [2, 3]]).pivot([1.0, 0.0])], "010/000", "a b ./c d ."),
        (vec![fill().modulo([3, 1], [1, 0])], "11111", ". b . . b"),
        (vec![fill().modulo([2, 1], [0, 0]).checker(Checker::Horizontal)], "111/111", "b . b/. b ."),
        (vec![fill().chance(0.0)], "111", ". . ."),
    ] {
        assert_eq!(derived(&lettered(rules.clone()), rows), expected, "{rules:?}");
    }
    let rules = lettered([rule("1").tiles([0]).group("snow"), fill()]);
    assert_eq!([derived(&rules, "1"), derived(&rules.with_group("snow", false).unwrap(), "1")], ["a", "b"]);
}

#[test]
fn chance_and_noise_cover_their_share_and_follow_the_seed() {
    let rows = vec!["1".repeat(200); 200].join("/");
    for (rule, share) in [(rule("1").chance(0.2), 0.2), (rule("1").noise(0.2, 2, 7), 0.5)] {
        let rules = lettered([rule.tiles([0])]);
        let cells = derived(&rules, &rows);
        assert!((cells.matches('a').count() as f64 / 40_000.0 - share).abs() < 0.04);
        assert!(cells != derived(&rules.with_seed(1), &rows));
    }
}

/// Rules with every option, some of which reach far.
fn random_rules(rng: &mut Rng) -> Rules {
    let mut art = Map::new([4, 4]).unwrap();
    let sheet = noise(rng, [16, 16], &[255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0]);
    let tileset: Tileset = art.add_tileset("art", &sheet, &TilesetOptions::default()).unwrap();
    let random = |_| {
        let side = 2 * rng.usize(..4) + 1;
        let mut cells = vec!["."; side * side];
        (0..rng.usize(..4))
            .for_each(|_| cells[rng.usize(..side * side)] = ["0", "1", "!1", "1|2", "!0"][rng.usize(..5)]);
        cells[side * side / 2] = ["1", "2", "!0"][rng.usize(..3)];
        let pattern = Vec::from_iter(cells.chunks(side).map(|row| row.join(" "))).join("/");
        let rule = rule(&pattern).tiles([rng.u32(..16), rng.u32(..16)]).flips(rng.bool(), rng.bool());
        let rule = rule.break_on_match(rng.bool());
        match rng.u8(..8) {
            0 => rule.chance(0.4),
            1 => rule.noise(0.13, 2, rng.u32(..)),
            2 => rule.modulo([3, 2], [1, 1]).checker(Checker::Vertical),
            3 => rule.stamp([[1, 2, 3], [5, 6, 7]]).pivot([0.5, 1.0]),
            4 => rule.random_offset(-5..=5, 0..=9).opacity(0.5),
            5 => rule.outside(1).offset([4, -8]),
            _ => rule,
        }
    };
    Rules::new(&tileset, Vec::from_iter((0..10).map(random))).unwrap()
}

/// It straddles four chunks, at negative coordinates too.
const AREA: CellRect = CellRect::new(-70, -20, 150, 40);

fn edit(rng: &mut Rng, level: &mut Level) {
    let [width, height] = [0; 2].map(|_| if rng.bool() { 1 } else { rng.u32(1..=40) });
    let rect =
        CellRect::new(rng.i32(-70..=80 - width as i32), rng.i32(-20..=20 - height as i32), width, height);
    let mut layer = level.map.layer_mut(level.numbers);
    match rng.u8(..3) {
        0 => layer.set(rect.origin(), rng.u32(..3)),
        1 => layer.fill(rect, rng.u32(..3)),
        _ => layer.write(rect, &Vec::from_iter(rect.cells().map(|_| rng.u32(..3)))),
    }
    .unwrap();
}

#[track_caller]
fn assert_as_from_scratch(level: &Level, empty: Map, rules: &Rules, read: CellRect, seed: u64) {
    let (mut fresh, mut numbers) = (Level::new(empty), vec![0u32; read.cells().count()]);
    level.map.layer(level.numbers).read(read, &mut numbers).unwrap();
    fresh.map.layer_mut(fresh.numbers).write(read, &numbers).unwrap();
    let (expected, found) = (fresh.with(rules).stacks(AREA), level.stacks(AREA));
    assert!(expected.iter().any(|stack| !stack.is_empty()), "seed {seed}");
    for (cell, (expected, found)) in AREA.cells().zip(expected.iter().zip(&found)) {
        assert_eq!(expected, found, "seed {seed}, {cell:?}");
    }
}

#[test]
fn after_any_edits_a_layer_is_as_if_derived_from_scratch() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let empty = if seed % 2 == 0 { Map::bounded([4, 4], AREA) } else { Map::new([4, 4]) }.unwrap();
        let rules = random_rules(&mut rng);
        let mut level = Level::new(empty.clone()).with(&rules);
        (0..40).for_each(|_| edit(&mut rng, &mut level));
        assert_as_from_scratch(&level, empty, &rules, AREA, seed);
    }
}

fn generated(land: fn(Cell) -> u32) -> Level {
    let mut level = Level::new(Map::new([4, 4]).unwrap());
    let numbers = level.numbers;
    let generator = move |samples: &mut Samples| samples.fill_with(numbers, land);
    level.map.set_generator(GeneratorId::new("caves", 1, 0), &[numbers], generator).unwrap();
    level
}

#[test]
fn generated_land_is_dressed_alike_in_any_order_of_loading_and_editing() {
    let around = CellRect::new(-90, -40, 190, 80);
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let rules = random_rules(&mut rng);
        let mut level =
            generated(|cell| (cell.x.div_euclid(3) * 7 + cell.y.div_euclid(2) * 5).rem_euclid(11) as u32 % 3);
        let (mut streamer, start) =
            (Streamer::new(StreamOptions::default().threads(0).unload_margin(0)), rng.u8(..12));
        for step in 0..12 {
            if step == start {
                level = level.with(&rules);
            }
            let near = CellRect::new(rng.i32(-200..200), rng.i32(-70..70), 9, 9);
            streamer.wait(&mut level.map, &[Interest::rect(near)]);
            (0..2).for_each(|_| edit(&mut rng, &mut level));
        }
        streamer.wait(&mut level.map, &[Interest::rect(around)]);
        assert_as_from_scratch(&level, Map::new([4, 4]).unwrap(), &rules, around, seed);
    }
}

#[test]
fn generated_land_is_dressed_from_afar_with_nothing_loaded() {
    let rules = lettered([rule("1").tiles([0]), rule("2").tiles([2])]);
    let level = generated(|cell| 1 + u32::from(cell.x >= 0)).with(&rules);
    for mut backend in Backend::all() {
        for zoom in [1.0 / 8.0, 1.0 / 500.0] {
            let picture =
                backend.draw(&level.map, Camera::new([64, 16]).set_center(Default::default()).set_zoom(zoom));
            assert_eq!(
                [8, 56].map(|x| picture.pixels[8 * 64 + x]),
                [[255, 0, 0, 255], [0, 0, 255, 255]],
                "{zoom}"
            );
        }
    }
}

#[test]
fn digging_shows_in_the_next_frame() {
    let (mut rng, camera) = (Rng::with_seed(3), camera_at(-100.0, -40.0, [192, 80]));
    let rules = random_rules(&mut rng);
    for mut backend in Backend::all() {
        let mut level = Level::new(Map::bounded([4, 4], AREA).unwrap()).with(&rules);
        for frame in 0..8 {
            (0..4).for_each(|_| edit(&mut rng, &mut level));
            let fresh = Level { map: level.map.clone(), ..level }.with(&rules);
            backend.draw(&level.map, &camera).assert_matches(
                &drawn(&fresh.map, &camera),
                2,
                &format!("frame {frame}"),
            );
        }
    }
}

#[test]
fn a_derived_layer_is_written_only_once_its_rules_are_gone() {
    let Level { mut map, numbers, tiles } =
        Level::new(Map::new([4, 4]).unwrap()).with(&lettered([rule("1").tiles([0])]));
    let cell = Cell::new(i32::MAX, i32::MIN);
    map.layer_mut(numbers).set(cell, 1).unwrap();
    let error = map.layer_mut(tiles).set(cell, Value::Empty).unwrap_err();
    assert!(error.to_string().contains("change the numbers of layer \"numbers\""), "{error}");
    assert!(matches!(
        map.layer_mut(numbers).fill(CellRect::new(0, 0, 1 << 20, 1 << 20), 1),
        Err(Error::TooLarge(_))
    ));

    map.remove_layer(numbers).unwrap();
    assert_eq!(map.layer(tiles).get(cell), map.tilesets()[0].tile(0).unwrap().into());
    map.layer_mut(tiles).set(cell, Value::Empty).unwrap();
}

#[test]
fn bad_rules_are_refused_with_their_cause() {
    for (pattern, cause) in [("1 1", "odd"), ("1 1 1 / 1 / 1 1 1", "row 2"), ("x", "not `x`"), ("", "0x0")] {
        assert!(Rule::new(pattern).unwrap_err().to_string().contains(cause), "{pattern}");
    }
    let tileset = swatches(&mut Map::new([4, 4]).unwrap(), &[RED]);
    let one = || rule("1").tiles([0]);
    for (bad, cause) in [
        (rule("1"), "no tiles"),
        (rule("1").tiles([1]), "no tile at index 1"),
        (one().chance(f64::NAN), "chance"),
        (one().modulo([0, 1], [0, 0]), "modulo"),
        (one().noise(f64::INFINITY, 1, 0), "noise"),
    ] {
        let message = Rules::new(&tileset, [one(), bad]).unwrap_err().to_string();
        assert!(message.contains("rule 2") && message.contains(cause), "{message}");
    }
}
