//! The mesher against one that looks at each face alone.

use fastrand::Rng;
use tilewright::CellRect;
use tilewright::voxel::Opacity;
use tilewright_voxel::column::{Column, SIDE};
use tilewright_voxel::mesh::{Face, Group, Mesh};
use tilewright_voxel::stack::Stack;
use tilewright_voxel::volume::Volume;

use crate::world::{Kind, World};

fn mesh(world: &World, column: Column) -> Mesh {
    Mesh::new(&Volume::read(&Stack::new(&world.map, &world.blocks, usize::MAX), column))
}

/// The sample and picture of each face that the quads cover, as often as they cover it.
fn covered(mesh: &Mesh, group: Group, face: Face) -> Vec<([u32; 3], u32)> {
    let mut faces = Vec::new();
    for quad in mesh.contents.range(group, face).map(|at| mesh.quads[at as usize]) {
        assert_eq!(quad.face(), face);
        for at in 0..quad.size()[0] * quad.size()[1] {
            let mut sample = quad.corner();
            sample[face.plane()[0]] += at % quad.size()[0];
            sample[face.plane()[1]] += at / quad.size()[0];
            faces.push((sample, quad.slot()));
        }
    }
    faces.sort_unstable();
    faces
}

fn naive(world: &World, column: Column, group: Group, face: Face) -> Vec<([u32; 3], u32)> {
    let (area, step, side) = (column.area(), 1 << column.level, SIDE as i64);
    let get = |[x, y, z]: [i64; 3]| {
        world.get([area.x0 + x * step + step / 2, area.y0 + y * step + step / 2, z].map(|at| at as i32))
    };
    let height = world.blocks.layers().len() as i64;
    let samples = (0..side * side * height).map(|at| [at / height / side, at / height % side, at % height]);
    let face_of = |sample: [i64; 3]| {
        let next = [0, 1, 2].map(|axis| sample[axis] + face.normal()[axis]);
        let (kind, beside) = (get(sample)?, get(next));
        let shows = beside.is_none_or(|beside| beside != kind && beside.opacity() != Opacity::Opaque);
        let is_border = !next[..2].iter().all(|at| (0..side).contains(at));
        let belongs = match group {
            Group::Faces(opacity) => shows && kind.opacity() == opacity,
            Group::Skirts => !shows && is_border && kind.opacity() == Opacity::Opaque,
        };
        // The one tileset's slots follow the clear one.
        belongs.then(|| (sample.map(|at| at as u32), 1 + kind.faces()[face.slot_index()] as u32))
    };
    samples.filter_map(face_of).collect()
}

#[test]
fn merged_quads_cover_exactly_the_faces_that_a_naive_mesher_finds() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let (height, fullness, stickiness) =
            (rng.usize(1..8), rng.f64(), [0.0, 0.8, 0.98][seed as usize % 3]);
        let column = Column { level: seed as u32 / 18 * rng.u32(1..3), x: rng.i64(-2..2), y: rng.i64(-2..2) };
        let (area, mut world, mut latest) = (column.area().grown(5, 5), World::new(height), None);
        world.build(
            CellRect::new(area.x0 as i32, area.y0 as i32, area.width() as u32, area.height() as u32),
            |_| {
                if rng.f64() >= stickiness {
                    latest = rng.choice(Kind::STILL).filter(|_| rng.f64() < fullness.sqrt());
                }
                latest
            },
        );
        let mesh = mesh(&world, column);
        let groups = [Opacity::Opaque, Opacity::CutOut, Opacity::Translucent].map(Group::Faces);
        assert!(!mesh.quads.is_empty());
        for (group, face) in
            groups.into_iter().chain([Group::Skirts]).flat_map(|it| Face::ALL.map(|face| (it, face)))
        {
            assert!(
                covered(&mesh, group, face) == naive(&world, column, group, face),
                "{seed}: {group:?} {face:?}"
            );
        }
    }
}

#[test]
fn a_solid_column_of_the_greatest_height_is_six_quads() {
    let mut world = World::new(256);
    (0..256).for_each(|z| world.fill(CellRect::new(0, 0, 32, 32), z, Some(Kind::Turf)));
    let quads = mesh(&world, Column { level: 0, x: 0, y: 0 }).quads;
    let shapes: Vec<_> = quads.iter().map(|quad| (quad.corner(), quad.size())).collect();
    let (wall, lid) = ([32, 256], [32, 32]);
    let expected = [
        ([31, 0, 0], wall),
        ([0, 31, 0], wall),
        ([0, 0, 255], lid),
        ([0; 3], wall),
        ([0; 3], wall),
        ([0; 3], lid),
    ];
    assert_eq!(shapes, expected);
}
