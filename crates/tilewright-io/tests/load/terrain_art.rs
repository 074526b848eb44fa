//! The manifest's keys for styles, variants, frames, Wang sets, grids and colours.

use png::ColorType::Rgba;
use tilewright_core::{Blend, Cell, Color, DrawOrder, GridKind, Stagger, Value, store};

use crate::folder::{Folder, header, layer, numbers, top_reds};

const CORNER_SET: &str = r#"<tileset name="own" tilewidth="4" tileheight="4"><image source="b.png"/>
<transformations hflip="1"/><tile id="3" probability="0"/><wangsets><wangset name="Ground" type="corner">
<wangcolor name="Sand"/><wangcolor name="Rock"/><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
<wangtile tileid="1" wangid="0,2,0,2,0,2,0,2"/><wangtile tileid="3" wangid="0,2,0,2,0,2,0,2"/>
<wangtile tileid="2" wangid="0,1,0,1,0,2,0,2"/></wangset></wangsets></tileset>"#;

fn terrain(keys: &str) -> String {
    format!("[[terrain]]\nname = 'a'\nimage = 'a.png'\n{keys}\n{}", layer("terrain = 'c.csv'"))
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("c.csv", ["1"; 40].join(",")).write("t.tsx", CORNER_SET);
    folder
}

#[test]
fn regions_variants_and_frames_come_from_one_sheet_or_from_others() {
    let folder = folder();
    let reds =
        |keys: &str, ms| std::collections::BTreeSet::from_iter(top_reds(&folder.load(&terrain(keys)), ms));
    let plain = "layout = 'plain'\nregion = [4, 4, '4', 4]";
    assert_eq!(reds(plain, 0), [5].into());
    let variants = "variants = [{ region = [8, 4, 4, 4] }, { image = 'b.png', region = [0, 0, 4, 4], mask = 15 }, { region = [0, 0, 4, 4], weight = 0 }]";
    assert_eq!(reds(&format!("{plain}\n{variants}"), 0), [5, 6, 100].into());
    let frames = format!("{plain}\nframes = [{{ ms = 100 }}, {{ region = [12, 12, 4, 4], ms = 50 }}]");
    assert_eq!([99, 100, 150].map(|ms| reds(&frames, ms)), [[5].into(), [15].into(), [5].into()]);
    let under_a_sheet = format!("{frames}\n[[terrain]]\nname = 'b'\nimage = 'b.png'\nunder = 'a'");
    assert_eq!([0, 100].map(|ms| reds(&under_a_sheet, ms)), [[5].into(), [15].into()]);
    assert_eq!(reds("layout = 'rpgmaker'\nregion = [8, 0, 8, 12]", 0), [10, 11].into());
}

#[test]
fn an_edge_makes_a_plain_terrain_with_all_its_settings() {
    let keys = "edge = { style = 'voronoi', roundness = 0.5, roughness = 1, outline = '1', outline_color = '#010203', softness = 0.25, seed = 7 }";
    let map = folder().load(&terrain(keys));
    let store::TerrainRecipe { layout, edge: it, .. } = store::terrain_recipes(&map).next().unwrap();
    assert_eq!(format!("{layout} {:?}", it.style), "plain Voronoi");
    assert_eq!(
        ([it.roundness, it.roughness, it.outline, it.softness], it.outline_color, it.seed),
        ([0.5, 1.0, 1.0, 0.25], Color::rgb(1, 2, 3), 7)
    );
}

#[test]
fn colours_of_a_tiled_corner_set_are_terrains() {
    let folder = folder();
    folder.write("c.csv", "1,2,2,2,2,2,2,1");
    let art = "tileset = [{ name = 't', tiled = 't.tsx' }]\nterrain = [{ name = 'Sand', wang = { tileset = 't' } }, { name = 'b', wang = { tileset = 't', set = 'Ground', color = 'Rock' } }]";
    let reds = top_reds(&folder.load(&format!("{art}\n{}", layer("terrain = 'c.csv'"))), 0);
    assert!(reds.into_iter().step_by(4).eq([100, 102, 101, 101, 101, 101, 101, 102]));
    assert_eq!(folder.load(art).tilesets()[0].name(), "t");
    let message = folder.try_load(&art.replace("'Rock'", "'Lava'")).unwrap_err();
    assert!(
        message.contains("named \"Lava\"") && message.ends_with("Ground / Sand, Ground / Rock"),
        "{message}"
    );
    folder
        .refuses(&art.replace("t.tsx", "gone.tsx"), "gone.tsx: file not found\n  named in map.toml: line 2");
}

#[test]
fn an_autotiled_layer_needs_only_to_say_where() {
    let folder = folder();
    folder.write("c.csv", "1,1,1\n0,1,0");
    let tileset = "[[tileset]]\nname = 'road'\nimage = 'a.png'\nautotile = 'edges'\n";
    let map =
        folder.load(&format!("{tileset}{}", layer("tiles = 'c.csv'\ntileset = 'road'\nautotile = true")));
    assert_eq!(numbers(&map), [3, 15, 9, 0, 2, 0]);
}

#[test]
fn grids_tall_tiles_and_colours_have_keys() {
    let folder = folder();
    folder.png("fog.png", header(2, 1, Rgba, 8), &[1, 2, 3, 4, 9, 9, 9, 0]);
    let fog = layer("colors = 'fog.png'\nsmooth = true\nblend = 'color-dodge'\ny_sorted = true");
    let tall = "[[tileset]]\nname = 't'\nimage = 'a.png'\ntile_size = [4, 8]\noffset = [0, -1]";
    for (table, grid) in [
        ("kind = 'isometric'", GridKind::Isometric),
        ("kind = 'staggered', stagger = 'even-columns'", GridKind::Staggered(Stagger::EvenColumns)),
        ("kind = 'hexagonal'", GridKind::Hexagonal(Stagger::OddRows, 2)),
        ("kind = 'oblique', skew = [2, 0]", GridKind::Oblique([2, 0])),
    ] {
        let map = folder.load(&format!("grid = {{ {table} }}\norder = 'left-up'\n{fog}{tall}"));
        let fog = &map.layers()[0];
        assert_eq!(
            (map.grid(), map.draw_order(), map.tilesets()[0].tile_count()),
            (grid, DrawOrder::LeftUp, 8)
        );
        assert_eq!((fog.blend(), fog.smooth(), fog.y_sorted()), (Blend::ColorDodge, true, true));
        assert_eq!(
            [0, 1].map(|x| fog.get(Cell::new(x, 0))),
            [Color::rgba(1, 2, 3, 4), Color::TRANSPARENT].map(Value::Color)
        );
    }
}

#[test]
fn mistakes_name_their_line_and_cause() {
    let folder = folder();
    for (text, line, cause) in [
        (terrain("region = [8, 8, 16, 16]"), 5, "a.png: 16x16 pixels at 8,8 reach outside a 16x16 image"),
        (
            terrain("edge = { style = 'wavy' }"),
            5,
            "expected \"square\", \"rounded\", \"noise\" or \"voronoi\"",
        ),
        (terrain("layout = 'binary'\nedge = {}"), 6, "`edge` goes with the plain layout"),
        (terrain("edge = { roughness = 3 }"), 3, "roughness is from 0 to 1, not 3"),
        (terrain("variants = [{ region = [0, 0, 4, 4] }]"), 3, "a variant must be 16x16 pixels, not 4x4"),
        (terrain("frames = [{ ms = 0 }]"), 5, "a frame lasts at least 1 ms"),
        (terrain("wang = { tileset = 't' }"), 3, "takes no `image`"),
        (terrain("") + "smooth = true", 9, "`smooth` goes with `colors`"),
        (layer("tiles = 'c.csv'\ntileset = 'a.png'\nautotile = true"), 6, "has an edge or mixed set"),
(format!("grid = {{ kind = 'hexagonal' }}\n{}", terrain("")), 2, "terrain needs an orthogonal"),
("tileset = [{ name = 't', tiled = 't.tsx' }]\nterrain = [{ name = 'Sand', wang.tileset = 't', variants = [{ image = 'a.png' }] }]".into(), 3, "from nowhere else"),
(layer("colors = 'c.csv'"), 4, "`colors` come from a PNG"),
        (format!("grid = {{ kind = 'oblique' }}\n{}", terrain("")), 2, "`skew` with an oblique one"),
        ("tileset = [{ name = 't', tiled = 't.tsx', margin = 1 }]".into(), 2, "takes no keys but"),
    ] {
        let message = folder.try_load(&text).unwrap_err();
        assert!(
            message.starts_with(&format!("map.toml: line {line},")) && message.contains(cause),
            "{message}"
        );
    }
}
