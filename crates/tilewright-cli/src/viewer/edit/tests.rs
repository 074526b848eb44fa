//! Documents and their history, and the means to paint one in other tests.

use tilewright::{Cell, CellRect, Value};

use super::ink::Ink;
use super::stroke::Shape;
use super::*;

/// 100x100 cells from -50,-50, in one layer of numbers.
pub fn numbers() -> (Map, LayerId) {
    let mut map = Map::bounded([16, 16], CellRect::new(-50, -50, 100, 100)).unwrap();
    let layer = map.add_layer("numbers", LayerKind::Numbers);
    (map, layer)
}

/// Writes one cell as one stroke.
pub fn paint(document: &mut Document, layer: LayerId, value: Value, at: LatticePoint) {
    document.begin_stroke(Mark { layer, ink: Ink::Value(value), shape: Shape::Dab { diameter: 1, at } });
    document.finish_stroke();
}

/// Writes `number` to cell 0,0 of the lowest layer.
pub fn dab(document: &mut Document, number: u32) {
    paint(document, document.map.layers()[0].id(), number.into(), [0, 0]);
}

pub fn dabbed(map: &Map) -> Value {
    map.layers()[0].get(Cell::new(0, 0))
}

#[test]
fn only_the_saved_state_counts_as_saved() {
    let mut document = Document::new(numbers().0);
    dab(&mut document, 1);
    let snapshot = document.snapshot();
    dab(&mut document, 2);
    document.mark_saved(snapshot);
    assert!(document.is_unsaved(), "an edit made during the save");
    document.undo();
    assert!(!document.is_unsaved());
    document.undo();
    assert!(document.is_unsaved());
    dab(&mut document, 3);
    assert!(document.is_unsaved(), "as many strokes, but others");
}

#[test]
fn discarding_the_edits_is_a_step_that_can_be_undone() {
    let mut document = Document::new(numbers().0);
    dab(&mut document, 1);
    document.mark_saved(document.snapshot());
    dab(&mut document, 2);
    document.add_layer("more", LayerKind::Numbers, None);
    let state = |it: &Document| (dabbed(&it.map), it.map.layers().len(), it.is_unsaved());
    document.discard_edits();
    assert_eq!(state(&document), (1.into(), 1, false));
    document.undo();
    assert_eq!(state(&document), (2.into(), 2, true));
}

#[test]
fn a_layer_is_added_over_the_chosen_one_under_a_free_name_and_can_be_undone() {
    let (map, first) = numbers();
    let (mut brush, mut document) = (brush::Brush::new(&map), Document::new(map));
    document.add_layer("numbers", LayerKind::Numbers, None);
    brush.layer = Some(document.add_layer("numbers", LayerKind::Colors, Some(first)));
    let names = Vec::from_iter(document.map.layers().iter().map(|layer| layer.name()));
    assert_eq!(names, ["numbers", "numbers 3", "numbers 2"]);
    document.undo();
    brush.keep_to(&document.map);
    assert_eq!((document.map.layers().len(), brush.layer), (2, Some(first)));
}

#[test]
fn a_layer_is_added_over_the_whole_group_of_the_chosen_one() {
    let (mut map, first) = numbers();
    let group = |name| tilewright::Group::new(name, tilewright::Metadata::default());
    map.layer_mut(first).set_groups(vec![group("outer"), group("inner")]);
    for name in ["outer", "other"] {
        let layer = map.add_layer(name, LayerKind::Numbers);
        map.layer_mut(layer).set_groups(vec![group(name)]);
    }
    let mut document = Document::new(map);
    let added = document.add_layer("new", LayerKind::Tiles, Some(first));
    assert_eq!(document.map.layer_position(added), Some(2));
}

#[test]
fn a_preview_shows_a_dab_and_is_no_edit() {
    let (map, layer) = numbers();
    let mut document = Document::new(map);
    let mark = Mark { layer, ink: Ink::Value(7.into()), shape: Shape::Dab { diameter: 1, at: [0, 0] } };
    document.preview(Some(mark.clone()));
    assert_eq!([document.shown(), &document.snapshot().0].map(dabbed), [7.into(), 0.into()]);
    assert!(!document.is_unsaved());
    paint(&mut document, layer, 3.into(), [1, 0]);
    document.preview(Some(mark));
    assert_eq!(document.shown().layer(layer).get(Cell::new(1, 0)), 3.into());
}

/// Whatever is done before a reload, each undo and redo after it gives what it would have given without one.
#[test]
fn a_reload_keeps_every_step_of_the_history() {
    let cells = |it: &Document| {
        let row = |layer: &tilewright::Layer| {
            (layer.name().to_owned(), [0, 1, 2].map(|x| layer.get(Cell::new(x, 0))))
        };
        (Vec::from_iter(it.map.layers().iter().map(row)), it.is_unsaved())
    };
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [mut plain, mut reloaded] = [(); 2].map(|()| Document::new(numbers().0));
        for step in 0..40 {
            let (choice, x, nth) = (random.u8(..12), random.i64(0..3), random.usize(..9));
            for it in [&mut plain, &mut reloaded] {
                let layer = it.map.layers()[nth % it.map.layers().len()].id();
                match choice {
                    0..3 => it.undo(),
                    3..5 => it.redo(),
                    5 => drop(it.add_layer("more", LayerKind::Numbers, Some(layer))),
                    6 => it.mark_saved(it.snapshot()),
                    7 => it.discard_edits(),
                    _ => paint(it, layer, (step + 1).into(), [x, 0]),
                }
            }
            if random.u8(..4) == 0 {
                // The files hold the saved map, and someone else has changed another cell of it.
                let (mut files, layer) = numbers();
                assert_eq!(copy_edits(&files.clone(), &reloaded.base, &mut files), []);
                files.layer_mut(layer).set(Cell::new(9, 9), step).unwrap();
                let mut earlier = mem::replace(&mut reloaded, Document::new(files));
                reloaded.inherit(&mut earlier);
                assert_eq!(reloaded.map.layers()[0].get(Cell::new(9, 9)), step.into());
            }
            assert_eq!(cells(&reloaded), cells(&plain), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_stroke_that_changes_nothing_is_no_edit() {
    let mut document = Document::new(numbers().0);
    dab(&mut document, 0);
    assert!(!document.is_unsaved() && !document.can_undo());
}

#[test]
fn painting_numbers_runs_their_rules_until_it_is_undone() {
    use tilewright::{Color, Rules};
    use tilewright_core::store::{Binding, attach_rules};

    let (mut map, source) = numbers();
    let (picture, rules) = (map.add_layer("picture", LayerKind::Colors), Rules::colors([(1, Color::WHITE)]));
    attach_rules(&mut map, picture, Binding { source, mask: None }, Ok(rules)).unwrap();
    let mut document = Document::new(map);
    dab(&mut document, 0);
    assert!(!document.map.layer(picture).is_derived(), "that changed nothing");
    dab(&mut document, 1);
    assert_eq!(document.map.layer(picture).get(Cell::new(0, 0)), Color::WHITE.into());
    assert_eq!(brush::paintable(&document.map).count(), 1);
    document.undo();
    assert!(!document.map.layer(picture).is_derived());
}

#[test]
fn appearance_outlives_an_undo_and_stays_out_of_a_save() {
    let (map, layer) = numbers();
    let mut document = Document::new(map);
    dab(&mut document, 1);
    document.map.layer_mut(layer).set_visible(false).set_opacity(0.5);
    document.undo();
    let look = |map: &Map| (map.layer(layer).visible(), map.layer(layer).opacity());
    assert_eq!([look(&document.snapshot().0), look(&document.map)], [(true, 1.0), (false, 0.5)]);
}

#[test]
fn a_stroke_across_an_endless_map_is_painted_over_frames_and_can_be_undone_midway() {
    let mut map = Map::new([16, 16]).unwrap();
    let layer = map.add_layer("numbers", LayerKind::Numbers);
    let mut document = Document::new(map);
    document.begin_stroke(Mark {
        layer,
        ink: Ink::Value(1.into()),
        shape: Shape::Dab { diameter: 9, at: [-4, -4] },
    });
    document.extend_stroke([1 << 30, 1 << 29]);
    document.release_stroke();
    assert!(document.paint());
    assert_eq!(dabbed(&document.map), 1.into());
    document.undo();
    assert_eq!((dabbed(&document.map), document.is_unsaved()), (0.into(), false));
}
