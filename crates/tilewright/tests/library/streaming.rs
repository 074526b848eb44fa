//! The streamer: what loads and unloads, when, and in which order.

mod contents;

use std::sync::{Arc, Mutex, mpsc};

use tilewright::{
    Camera, Cell, CellRect, Error, Generator, GeneratorId, Interest, LayerId, LayerKind, Map, MapPoint,
    Samples, StreamEvent, StreamOptions, Streamer, Value,
};

const ORIGIN: Cell = Cell::new(0, 0);
const FAR: Cell = Cell::new(100_000, -70_000);

fn number_at(cell: Cell) -> u32 {
    (cell.x.wrapping_mul(7) ^ cell.y.wrapping_mul(13)) as u32 % 5 + 1
}

fn generated<G: Generator>(mut map: Map, generator: impl FnOnce(LayerId) -> G) -> (Map, LayerId) {
    let layer = map.add_layer("numbers", LayerKind::Numbers);
    map.set_generator(GeneratorId::new("test", 1, 0), &[layer], generator(layer)).unwrap();
    (map, layer)
}

fn endless() -> Map {
    Map::new([16, 16]).unwrap()
}

/// Each cell holds [`number_at`], once `before` has seen the request and let it pass.
fn watched(map: Map, before: impl Fn(Cell) -> Result<(), Error> + Send + Sync + 'static) -> (Map, LayerId) {
    generated(map, |layer| {
        move |samples: &mut Samples| {
            before(samples.origin())?;
            samples.fill_with(layer, number_at)
        }
    })
}

fn numbers(map: Map) -> (Map, LayerId) {
    watched(map, |_| Ok(()))
}

/// With the corner of every request.
fn logged() -> (Map, Arc<Mutex<Vec<Cell>>>) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let note = move |corner| {
        writer.lock().unwrap().push(corner);
        Ok(())
    };
    (watched(endless(), note).0, log)
}

fn sliced(loads: usize) -> Streamer {
    Streamer::new(StreamOptions::default().threads(0).loads_per_update(loads))
}

fn only(cell: Cell) -> CellRect {
    CellRect::new(cell.x, cell.y, 1, 1)
}

fn loaded(events: &[StreamEvent]) -> Vec<CellRect> {
    events
        .iter()
        .filter_map(|event| if let StreamEvent::Loaded(rect) = event { Some(*rect) } else { None })
        .collect()
}

fn distance(rect: CellRect, from: Cell) -> f64 {
    let gap = |first: i32, length: u32, at: i32| f64::from(at.clamp(first, first + length as i32 - 1) - at);
    gap(rect.origin().x, rect.width(), from.x).hypot(gap(rect.origin().y, rect.height(), from.y))
}

/// The events of each update, until nothing is left to load.
fn settle(streamer: &mut Streamer, map: &mut Map, interests: &[Interest]) -> Vec<Vec<StreamEvent>> {
    let mut updates = vec![streamer.update(map, interests)];
    while streamer.is_loading() {
        std::thread::yield_now();
        updates.push(streamer.update(map, interests));
    }
    updates
}

#[test]
fn a_disc_loads_nearest_first_and_no_more() {
    let (mut map, _) = numbers(endless());
    let center = Cell::new(-21, 45);
    let rects = loaded(&settle(&mut sliced(3), &mut map, &[Interest::around(center, 300)]).concat());
    let distances: Vec<_> = rects.iter().map(|&rect| distance(rect, center)).collect();
    assert!(distances.is_sorted() && distances[0] == 0.0 && distances[distances.len() - 1] <= 300.0);
    for cell in CellRect::new(-400, -400, 800, 800).cells().step_by(7) {
        let pieces = rects.iter().filter(|rect| rect.contains(cell)).count();
        assert_eq!(pieces, usize::from(map.is_loaded(only(cell))), "{cell:?}");
        assert!(pieces == 1 || distance(only(cell), center) > 300.0, "{cell:?}");
    }
}

#[test]
fn an_update_keeps_to_its_budget() {
    let (mut map, log) = logged();
    let interests = [Interest::around(ORIGIN, 400)];
    assert_eq!(sliced(5).update(&mut map, &interests).len(), 5);
    assert_eq!(log.lock().unwrap().len(), 5);

    let mut streamer = Streamer::new(StreamOptions::default().threads(3).loads_per_update(4));
    let updates = settle(&mut streamer, &mut map, &interests);
    assert!(updates.iter().all(|events| events.len() <= 4));
    assert_eq!(log.lock().unwrap().len(), 5 + updates.concat().len(), "each piece is generated once");
    assert!(map.is_loaded(CellRect::new(-280, -280, 560, 560)));
    assert_eq!(streamer.update(&mut map, &interests), []);
}

#[test]
fn pacing_within_the_margin_unloads_nothing() {
    let pace = |margin| {
        let (mut map, _) = numbers(endless());
        let mut streamer = Streamer::new(StreamOptions::default().unload_margin(margin));
        let steps = [-10, 10, -10, 10, -10]
            .map(|x| streamer.wait(&mut map, &[Interest::around(Cell::new(x, 0), 128)]));
        steps[2..].concat().len()
    };
    assert_eq!(pace(20), 0);
    assert!(pace(0) > 0);
}

#[test]
fn land_unloads_in_the_pieces_that_it_loaded_in() {
    let (mut map, layer) = numbers(endless());
    let mut streamer = Streamer::default();
    let rects = loaded(&streamer.wait(&mut map, &[Interest::around(ORIGIN, 200)]));
    let events = streamer.update(&mut map, &[]);
    assert_eq!(events.len(), rects.len());
    assert!(rects.iter().all(|&rect| events.contains(&StreamEvent::Unloaded(rect))));
    assert_eq!(map.layer(layer).cell_bytes(), 0);
}

#[test]
fn a_pin_loads_last_and_holds_until_its_last_unpin() {
    let (mut map, _) = numbers(endless());
    let (mut streamer, pin) = (sliced(1), only(FAR));
    (0..2).for_each(|_| streamer.pin(pin));
    let rects = loaded(&settle(&mut streamer, &mut map, &[Interest::around(ORIGIN, 100)]).concat());
    assert_eq!(rects.iter().position(|rect| rect.contains(FAR)), Some(rects.len() - 1));
    for (was_pinned, stays) in [(true, true), (true, false), (false, false)] {
        assert_eq!(streamer.unpin(pin), was_pinned);
        streamer.update(&mut map, &[]);
        assert_eq!(map.is_loaded(pin), stays);
    }
}

#[test]
fn stale_requests_are_never_generated() {
    let (mut map, log) = logged();
    let mut streamer = sliced(2);
    streamer.update(&mut map, &[Interest::around(ORIGIN, 1000)]);
    streamer.wait(&mut map, &[Interest::around(FAR, 100)]);
    assert_eq!(log.lock().unwrap().iter().filter(|corner| corner.x < FAR.x / 2).count(), 2);
}

/// A streamer whose one thread is inside the generator of the map, at the origin, until the sender is dropped.
fn stalled() -> (Streamer, Map, mpsc::Sender<()>) {
    let ((entered, has_entered), (release, released)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let (mut map, _) = watched(endless(), move |corner| {
        if corner == ORIGIN && entered.send(()).is_ok() {
            let _ = released.lock().unwrap().recv();
        }
        Ok(())
    });
    let mut streamer = Streamer::new(StreamOptions::default().threads(1));
    assert_eq!(streamer.update(&mut map, &[Interest::around(ORIGIN, 0)]), []);
    has_entered.recv().unwrap();
    (streamer, map, release)
}

#[test]
fn a_stale_result_is_neither_waited_for_nor_taken_in() {
    let (mut streamer, mut map, release) = stalled();
    streamer.wait(&mut map, &[Interest::around(FAR, 0)]);
    assert!(map.is_loaded(only(FAR)));
    drop(release);
    settle(&mut streamer, &mut map, &[Interest::around(FAR, 200)]);
    assert!(!map.is_loaded(only(ORIGIN)));
}

#[test]
fn land_of_one_generator_never_reaches_the_map_of_another() {
    let (mut streamer, _, release) = stalled();
    let (mut other, layer) =
        generated(endless(), |layer| move |it: &mut Samples| it.fill_with(layer, |_| 99));
    streamer.update(&mut other, &[Interest::around(ORIGIN, 0)]);
    drop(release);
    settle(&mut streamer, &mut other, &[Interest::around(ORIGIN, 0)]);
    assert_eq!(other.layer(layer).get(ORIGIN), Value::Number(99));
}

#[test]
fn a_snapshot_that_is_swapped_in_is_filled_again() {
    let (mut map, _) = numbers(endless());
    let (snapshot, mut streamer, interests) = (map.clone(), sliced(4), [Interest::around(ORIGIN, 100)]);
    let first = streamer.wait(&mut map, &interests);
    map = snapshot;
    assert_eq!(settle(&mut streamer, &mut map, &interests).concat(), first);
}

#[test]
fn a_map_without_a_generator_is_left_alone() {
    let (mut streamer, interests) = (sliced(1), [Interest::around(ORIGIN, u32::MAX)]);
    streamer.update(&mut numbers(endless()).0, &interests);
    assert_eq!(streamer.wait(&mut endless(), &interests), []);
    assert!(!streamer.is_loading());
}

#[test]
fn a_failure_is_reported_once_a_visit_and_the_rest_goes_on() {
    let (bad, worse) = (Cell::new(-1024, 0), Cell::new(1024, 0));
    for threads in [0, 2] {
        let (mut map, layer) = watched(endless(), move |corner| {
            assert!(corner != worse, "no {}", "luck");
            if corner == bad { Err(Error::Invalid("no land".into())) } else { Ok(()) }
        });
        let mut streamer = Streamer::new(StreamOptions::default().threads(threads));
        for _visit in 0..2 {
            let strip = |width| [Interest::rect(CellRect::new(-1024, 0, width, 1))];
            let events = [2049, 2050, 2050].map(|width| streamer.wait(&mut map, &strip(width))).concat();
            let mut failures = Vec::new();
            for event in events {
                if let StreamEvent::Failed { rect, message, .. } = event {
                    failures.push((rect.origin(), message));
                }
            }
            failures.sort_by_key(|(corner, _)| corner.x);
            assert_eq!(
                failures,
                [(bad, "no land".into()), (worse, "the generator panicked: no luck".into())]
            );
            assert_eq!(map.layer(layer).get(worse), Value::NotLoaded);
            assert!(map.is_loaded(CellRect::new(-512, 0, 1536, 1)) && !streamer.is_loading());
            streamer.update(&mut map, &[]);
        }
    }
}

#[test]
fn an_absurd_interest_is_cut_about_its_middle() {
    let all = CellRect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX);
    let row = CellRect::new(i32::MIN, 0, u32::MAX, 1);
    for (interest, reach) in [
        (Interest::around(ORIGIN, u32::MAX), 4096),
        (Interest::rect(all), 4096),
        (Interest::rect(row), 262_144),
    ] {
        let (mut map, _) = generated(endless(), |_| |_: &mut Samples| Ok(()));
        Streamer::default().wait(&mut map, &[interest]);
        assert_eq!([reach - 2, reach + 256].map(|x| map.is_loaded(only(Cell::new(x, 0)))), [true, false]);
    }
}

#[test]
fn a_bounded_map_loads_its_own_cells_only() {
    let bounds = CellRect::new(1_000_003, -70, 150, 100);
    let (mut map, layer) = numbers(Map::bounded([16, 16], bounds).unwrap());
    let mut streamer = Streamer::default();
    assert_eq!(streamer.wait(&mut map, &[Interest::around(ORIGIN, 500)]), []);
    let all = Interest::rect(CellRect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX));
    let cells: Vec<_> =
        loaded(&streamer.wait(&mut map, &[all])).into_iter().flat_map(CellRect::cells).collect();
    assert_eq!(cells.len(), 150 * 100);
    assert!(
        cells
            .iter()
            .all(|&cell| bounds.contains(cell) && map.layer(layer).get(cell) == number_at(cell).into())
    );
}

#[test]
fn a_teleport_reaches_each_end_of_the_world() {
    let (mut map, layer) = numbers(endless());
    let (mut streamer, mut previous) = (Streamer::default(), ORIGIN);
    for (x, y) in [(i32::MAX, i32::MAX), (i32::MIN, i32::MIN), (i32::MAX, i32::MIN), (i32::MIN, i32::MAX)] {
        let corner = Cell::new(x, y);
        streamer.wait(&mut map, &[Interest::around(corner, 200)]);
        assert_eq!(
            [corner, previous].map(|cell| map.layer(layer).get(cell)),
            [number_at(corner).into(), Value::NotLoaded]
        );
        previous = corner;
    }
}

#[test]
fn memory_is_flat_over_a_flight_of_a_million_cells() {
    let (mut map, layer) = numbers(endless());
    let mut streamer = Streamer::default();
    let mut fly = |x| {
        streamer.wait(&mut map, &[Interest::around(Cell::new(x, 0), 20)]);
        map.layer(layer).cell_bytes()
    };
    let early = (0..20_000).step_by(50).map(&mut fly).max().unwrap();
    let late = (20_000..1_000_000).step_by(50).map(&mut fly).max().unwrap();
    assert!(late <= early + early / 10 && late < 100_000, "{early} bytes grew to {late}");
}

#[test]
fn a_view_wants_what_it_shows_and_a_margin_unless_it_is_far_out() {
    let mut map = endless();
    let layer = map.add_layer("tiles", LayerKind::Tiles);
    map.set_generator(GeneratorId::new("test", 1, 0), &[layer], |_: &mut Samples| Ok(())).unwrap();
    let mut camera = *Camera::new([1920, 1080]).set_center(MapPoint::new(0.0, 0.0));
    let mut look = |camera: &Camera| {
        let view = Interest::view(&map, camera);
        sliced(1).wait(&mut map, &view);
        [CellRect::new(-90, -34, 180, 68), only(ORIGIN), only(Cell::new(400, 0))]
            .map(|rect| map.is_loaded(rect))
    };
    assert_eq!(look(&camera), [true, true, false]);
    assert_eq!(look(camera.set_zoom(0.01)), [false; 3]);
    assert_eq!(look(camera.set_zoom(f64::NAN)), [false; 3]);
}
