//! Land follows the marked entities.

use bevy::prelude::*;
use bevy_tilewright::{StreamFocus, Tilemap, TilemapStreamed, TilemapStreamer};
use tilewright::{Cell, CellRect, GeneratorId, LayerKind, Map, Samples, StreamEvent, Value};

use crate::offscreen::Offscreen;
use crate::support::*;

#[derive(Component, Default)]
struct Heard(Vec<StreamEvent>);

#[test]
fn land_loads_around_a_focus_and_under_a_marked_camera() {
    let (mut app, mut map) = (Offscreen::empty(), Map::new([8, 8]).unwrap());
    let [red, green, blue] = [RED, GREEN, BLUE].map(|color| flat_tile(&mut map, [8, 8], color));
    let ground = map.add_layer("ground", LayerKind::Tiles);
    let stripes = move |samples: &mut Samples| {
        samples.fill_with(ground, |cell| if cell.x % 2 == 0 { red } else { green })
    };
    map.set_generator(GeneratorId::new("stripes", 1, 0), &[ground], stripes).unwrap();
    map.layer_mut(ground).set(Cell::new(2, 0), blue).unwrap();
    let entity = app.spawn((Tilemap::new(map), Heard::default()));
    app.entity(entity).observe(|event: On<TilemapStreamed>, mut heard: Single<&mut Heard>| {
        heard.0.push(event.change.clone())
    });
    let camera = app.corner_camera();
    let player = app.spawn((StreamFocus::from_radius(10), Transform::from_xyz(8000.0, -16000.0, 0.0)));
    let at = |app: &Offscreen, x, y| app.get::<Tilemap>(entity).layer(ground).get(Cell::new(x, y));
    let wait = |app: &mut Offscreen| {
        app.until("the land has loaded", |app| !app.get::<TilemapStreamer>(entity).is_loading())
    };

    wait(&mut app);
    assert_eq!(
        [at(&app, 1010, 2000), at(&app, 1100, 2000), at(&app, 0, 0)],
        [red.into(), Value::NotLoaded, Value::NotLoaded]
    );

    app.entity(camera).insert(StreamFocus::default());
    app.entity(player).despawn();
    wait(&mut app);
    assert_eq!([at(&app, 1010, 2000), at(&app, 15, 11)], [Value::NotLoaded, green.into()]);
    let picture = app.settled();
    assert_eq!([4, 12, 20].map(|x| rgb(&picture, x, 4)), [RED, GREEN, BLUE]);

    let has_player = |rect: &CellRect| rect.contains(Cell::new(1000, 2000));
    let story = app.get::<Heard>(entity).0.iter().filter_map(|event| match event {
        StreamEvent::Loaded(rect) if has_player(rect) => Some("loaded"),
        StreamEvent::Unloaded(rect) if has_player(rect) => Some("unloaded"),
        _ => None,
    });
    assert_eq!(story.collect::<Vec<_>>(), ["loaded", "unloaded"]);
}
