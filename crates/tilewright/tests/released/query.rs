//! The module `query`.

use std::fmt::Debug;

use tilewright::query::{
    Body, Chunk, Colliders, Contact, FieldOfView, Fog, Hit, Moved, MovingBox, Segment, Sight, Source,
    SweepOptions, objects_touching,
};
use tilewright::{
    Barriers, Cell, Color, Error, Id, Layer, LayerId, LayerMut, LevelGrid, Map, MapPoint, Object,
};

use crate::AutoTraits;

fn body() {
    implements!(Body: Copy + Debug + PartialEq + AutoTraits);
    let _: fn([f64; 2]) -> Body = Body::rectangle;
    let _: fn(f64) -> Body = Body::circle;
}

fn chunk() {
    implements!(Chunk: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&Chunk) -> [i64; 2] = Chunk::id;
    let _: fn(&Chunk) -> MapPoint = Chunk::corner;
    let _: fn(&Chunk) -> bool = Chunk::is_empty;
    let _: fn(&Chunk) -> Vec<Vec<MapPoint>> = Chunk::outlines;
    let _: fn(&Chunk) -> Vec<Vec<MapPoint>> = Chunk::convex_pieces;

    fn walls(it: &Chunk) -> impl ExactSizeIterator<Item = Segment> {
        Chunk::walls(it)
    }
    fn platforms(it: &Chunk) -> impl ExactSizeIterator<Item = Segment> {
        Chunk::platforms(it)
    }
}

fn colliders() {
    implements!(Colliders: Clone + Debug + Default + Send + Sync + Unpin);
    let _: fn(&mut Colliders, &[[MapPoint; 2]]) -> Result<Vec<Chunk>, Error> = Colliders::changed_chunks;
    let _: fn(&Colliders, [MapPoint; 2]) -> Result<Vec<Vec<MapPoint>>, Error> = Colliders::outlines;
    let _: fn(&mut Colliders, MapPoint) -> Result<bool, Error> = Colliders::contains;
    let _: fn(&mut Colliders, MapPoint, MapPoint) -> Result<Option<Hit>, Error> = Colliders::raycast;
    let _: fn(&Colliders, MapPoint, [f64; 2]) -> Option<Source> = Colliders::source;
    let _: fn(&mut Colliders, Body, MapPoint) -> Result<bool, Error> = Colliders::overlaps;
    let _: fn(&mut Colliders, Body, MapPoint, [f64; 2], &[MovingBox], SweepOptions) -> Result<Moved, Error> =
        Colliders::sweep;

    fn update<'a>(it: &mut Colliders, levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>) {
        Colliders::update(it, levels)
    }
}

fn contact() {
    implements!(Contact: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(Contact) -> [f64; 2] = |it| it.normal;
    let _: fn(Contact) -> MapPoint = |it| it.point;
    let _: fn(Contact) -> Option<usize> = |it| it.moving_box;
    let _: fn(Contact) -> bool = |it| it.is_one_way;
}

fn field_of_view() {
    implements!(FieldOfView: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&FieldOfView) -> &[Cell] = FieldOfView::cells;
    let _: fn(&FieldOfView, Cell) -> bool = FieldOfView::contains;
}

fn fog() {
    implements!(Fog: Clone + Debug + AutoTraits);
    let _: fn(Color) -> Fog = Fog::new;

    fn update(it: &mut Fog, layer: &mut LayerMut, seen: impl IntoIterator<Item = Cell>) -> Result<(), Error> {
        Fog::update(it, layer, seen)
    }
}

fn hit() {
    implements!(Hit: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(Hit) -> MapPoint = |it| it.point;
    let _: fn(Hit) -> [f64; 2] = |it| it.normal;
    let _: fn(Hit) -> f64 = |it| it.fraction;
    let _: fn(Hit) -> Option<Cell> = |it| it.cell;
}

fn moved() {
    implements!(Moved: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(Moved) -> MapPoint = |it| it.position;
    let _: fn(Moved) -> Vec<Contact> = |it| it.contacts;
    let _: fn(Moved) -> Option<Contact> = |it| it.ground;
    let _: fn(Moved) -> bool = |it| it.is_crushed;
}

fn moving_box() {
    implements!(MovingBox: Copy + Debug + PartialEq + AutoTraits);
    let _: fn([MapPoint; 2], [f64; 2]) -> MovingBox = MovingBox::new;
    let _: fn(MovingBox) -> MovingBox = MovingBox::one_way;
}

fn segment() {
    implements!(Segment: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(Segment) -> MapPoint = |it| it.from;
    let _: fn(Segment) -> MapPoint = |it| it.to;
    let _: fn(Segment) -> Option<MapPoint> = |it| it.before;
    let _: fn(Segment) -> Option<MapPoint> = |it| it.after;
}

fn sight() {
    implements!(Sight: Clone + Debug + Default + Send + Sync + Unpin);
    let _: fn(&Sight) -> &LevelGrid = Sight::grid;
    let _: fn(&mut Sight, Cell, u32) -> Result<FieldOfView, Error> = Sight::field_of_view;
    let _: fn(&mut Sight, Cell, Cell) -> Result<bool, Error> = Sight::sees;

    fn update<'a>(
        it: &mut Sight,
        levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>,
    ) -> Result<(), Error> {
        Sight::update(it, levels)
    }
}

fn source() {
    implements!(Source: Clone + Debug + Eq + AutoTraits);
    let _: fn(Source) -> usize = |it| it.level;
    let _: fn(Source) -> Option<LayerId> = |it| it.layer;
    let _: fn(Source) -> Option<Cell> = |it| it.cell;
    let _: fn(Source) -> Option<Id> = |it| it.object;
}

fn sweep_options() {
    implements!(SweepOptions: Copy + Debug + Default + PartialEq + AutoTraits);
    let _: fn(SweepOptions, f64) -> SweepOptions = SweepOptions::max_slope;
    let _: fn(SweepOptions, bool) -> SweepOptions = SweepOptions::grip_ground;
    let _: fn(SweepOptions, bool) -> SweepOptions = SweepOptions::drop_through;
}

fn functions() {
    let _: fn(&Layer, Body, MapPoint) -> Result<Vec<&Object>, Error> = objects_touching;
}
