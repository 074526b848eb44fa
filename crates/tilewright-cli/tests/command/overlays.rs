//! `render --overlay`.

use image::{RgbaImage, imageops};

use crate::render::Project;

/// Its sheet is clear, so that only overlays show.
const MAP: &str = "<map orientation='orthogonal' width='4' height='3' tilewidth='32' tileheight='32'>
    <tileset firstgid='1' name='set' tilewidth='32' tileheight='32'><image source='clear.png'/>
        <tile id='0'><objectgroup><object x='0' y='16' width='32' height='16'/></objectgroup></tile></tileset>
    <layer name='walls' width='4' height='3'><data encoding='csv'>0,0,0,0,0,0,0,0,1,1,0,0</data></layer>
    <objectgroup name='things' offsetx='4'>
        <object id='1' name='Door' x='60' y='30' width='20' height='20'/>
        <object id='2' x='10' y='10'><point/></object>
        <object id='3' x='96' y='60'><polyline points='0,0 20,0 20,20'/></object>
        <object id='4' x='0' y='62'><polyline points='-1e15,0 8,0'/></object>
    </objectgroup></map>";

const GRIDS: [&str; 6] = [
    "kind = 'orthogonal'",
    "kind = 'isometric'",
    "kind = 'oblique', skew = [8, 4]",
    "kind = 'staggered'",
    "kind = 'hexagonal'",
    "kind = 'hexagonal', stagger = 'even-columns'",
];

fn project() -> Project {
    let project = Project::new();
    RgbaImage::new(32, 32).save(project.path("clear.png")).unwrap();
    project.write("m.tmx", MAP);
    project
}

fn inked<const N: usize>(picture: &RgbaImage, places: [(u32, u32); N]) -> [bool; N] {
    places.map(|(x, y)| picture.get_pixel(x, y)[3] > 0)
}

#[test]
fn objects_are_outlined_and_named_where_their_layer_lies() {
    let project = project();
    let picture = project.render("m.tmx --overlay objects --region 0,0,128,96");
    assert_eq!(
        inked(&picture, [(64, 40), (84, 40), (74, 50), (74, 18), (18, 10), (120, 70), (5, 62)]),
        [true; 7]
    );
    assert_eq!(inked(&picture, [(60, 40), (74, 40), (19, 15), (110, 70), (20, 62)]), [false; 5]);
    let bright = (60..90)
        .flat_map(|x| (11..25).map(move |y| (x, y)))
        .filter(|&(x, y)| picture.get_pixel(x, y)[1] > 100);
    assert!(bright.count() > 30, "the label has no letters");
    assert!(
        project.render("m.tmx --overlay objects --hide-layer things").pixels().all(|pixel| pixel[3] == 0)
    );
}

#[test]
fn collision_is_the_merged_shapes_or_what_is_named() {
    let project = project();
    let shapes = project.render("m.tmx --overlay collision");
    assert_eq!(inked(&shapes, [(10, 88), (50, 88), (10, 70), (74, 40)]), [true, true, false, false]);
    assert_eq!(
        [shapes.get_pixel(32, 88)[3], shapes.get_pixel(32, 80)[3]],
        [shapes.get_pixel(10, 88)[3], 255]
    );
    let named = project.render("m.tmx --overlay collision --blocked walls,things");
    assert_eq!(inked(&named, [(10, 70), (74, 40), (100, 20)]), [true, true, false]);
    let unknown =
        project.refusal(project.command("render m.tmx --overlay collision --blocked lava -o out.png"), 1);
    assert!(unknown.contains("nothing is named \"lava\""), "{unknown}");
    let vast = project.refusal(
        project.command("render demo --overlay collision --region 0,0,9000,9000cells --fit 64x64 -o out.png"),
        1,
    );
    assert!(vast.contains("this overlay takes at most"), "{vast}");
}

#[test]
fn numbers_and_the_grid_follow_the_cells_of_every_grid() {
    let project = Project::new();
    project.write("n.csv", "1,0,2\n0,1,0\n2,0,1\n");
    for grid in GRIDS {
        project.write(
            "n.toml",
            &format!("tile_size = [48, 40]\ngrid = {{ {grid} }}\n[[layer]]\nname = 'n'\nnumbers = 'n.csv'"),
        );
        let map = tilewright::load(project.path("n.toml")).unwrap();
        let draw = |overlay| project.render(&format!("n.toml --overlay {overlay} --region -80,-20,300,200"));
        let (numbers, lines) = (draw("numbers"), draw("grid"));
        let at =
            |picture: &RgbaImage, x: f64, y: f64| picture.get_pixel((x + 80.0) as u32, (y + 20.0) as u32).0;
        let mut colors = std::collections::HashSet::new();
        for cell in map.bounds().unwrap().cells() {
            let (middle, corners) = (map.cell_center(cell), map.cell_outline(cell));
            colors.insert((
                format!("{:?}", map.layers()[0].get(cell)),
                at(&numbers, middle.x + 10.0, middle.y),
            ));
            assert_eq!(at(&lines, middle.x, middle.y)[3], 0, "{grid} {cell:?}");
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                assert!(at(&lines, from.x.midpoint(to.x), from.y.midpoint(to.y))[3] > 20, "{grid} {cell:?}");
            }
        }
        let distinct = std::collections::HashSet::<[u8; 4]>::from_iter(colors.iter().map(|it| it.1));
        assert_eq!((colors.len(), distinct.len(), distinct.contains(&[0; 4])), (3, 3, true), "{grid}");
        assert!(
            numbers.pixels().any(|pixel| pixel.0[..3].iter().all(|&it| it > 200)),
            "{grid} has no digits"
        );
    }
}

#[test]
fn cells_smaller_than_a_pixel_are_sampled_and_get_no_grid() {
    let project = Project::new();
    project.write("n.csv", &format!("{}{}\n", "7,".repeat(32), ["0"; 32].join(",")).repeat(64));
    project.write("n.toml", "tile_size = 8\n[[layer]]\nname = 'n'\nnumbers = 'n.csv'");
    let picture = project.render("n.toml --overlay numbers,grid --fit 16x16");
    assert!(picture.enumerate_pixels().all(|(x, _, pixel)| pixel[3] == if x < 8 { 128 } else { 0 }));
    let strict =
        project.refusal(project.command("render n.toml --overlay grid --fit 16x16 --strict -o out.png"), 1);
    assert!(strict.contains("the grid is left out"), "{strict}");
}

#[test]
fn the_blocks_of_a_large_picture_join_without_a_seam() {
    let project = project();
    let draw = |region| project.render(&format!("m.tmx --overlay objects,collision,grid --region {region}"));
    // The label and the shapes lie across pixel 1024 of each axis.
    let large = draw("-955,-1005,1083,1101");
    assert!(imageops::crop_imm(&large, 955, 1005, 128, 96).to_image() == draw("0,0,128,96"));
}
