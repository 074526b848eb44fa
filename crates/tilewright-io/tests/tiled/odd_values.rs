//! Valid markup with any numbers in it.

use tilewright_core::{Camera, ScreenPoint};

use crate::support::{Memory, draw};

const GRIDS: [&str; 5] = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"];
const ODD: [&str; 18] = [
    "",
    "0",
    "1",
    "-1",
    "3",
    "0.5",
    "1e-30",
    "1024",
    "16384",
    "-16384",
    "131072",
    "1e9",
    "-1e12",
    "1e38",
    "1e308",
    "2147483647",
    "-2147483648",
    "4294967295",
];

/// The values between double quotes are those that are changed.
const MAP: &str = r#"<map orientation='GRID' infinite="0" width="2" height="2" tilewidth="4" tileheight="4"
        hexsidelength="2" skewx="1" skewy="0" parallaxoriginx="0">
    <tileset firstgid="1" tilewidth="2" tileheight="2" margin="0" spacing="0">
        <tileoffset x="0" y="1"/><image source='sheet.png'/>
        <tile id="0"><animation><frame tileid="1" duration="5"/><frame tileid='2' duration="5"/></animation></tile>
    </tileset>
    <tileset firstgid="20" tilerendersize='grid' fillmode='preserve-aspect-fit'>
        <grid orientation='isometric' width="2" height="1"/>
        <tile id="0" x="1" y="0" width="3" height='2'><image source='sheet.png'/>
            <objectgroup><object width="1" height="1"><ellipse/></object></objectgroup></tile>
    </tileset>
    <group offsetx="1" offsety="0" parallaxx="0.5" opacity="1">
        <layer x="0" offsetx="0" parallaxx="1" parallaxy="1"><data>
            <chunk x="0" y="0" width="2" height="1"><tile gid="1"/><tile gid='536870932'/></chunk></data></layer>
        <imagelayer repeatx="1" repeaty="0" offsetx="0" offsety="1"><image source='sheet.png'/></imagelayer>
        <objectgroup><object gid="1" x="1" y="4" width="3" height="2" rotation="30" opacity="1"/>
            <object gid='20' x="1" y="4" width="3" height="2"/></objectgroup>
    </group></map>"#;

#[test]
fn any_numbers_anywhere_give_a_map_that_draws_or_an_error() {
    let (files, mut rng, mut loaded) = (Memory::new(), fastrand::Rng::with_seed(6), 0);
    for _ in 0..1500 {
        let text = MAP.replace("GRID", rng.choice(GRIDS).unwrap());
        let mut pieces: Vec<&str> = text.split('"').collect();
        for _ in 0..rng.usize(1..5) {
            let value = 2 * rng.usize(..pieces.len() / 2) + 1;
            pieces[value] = rng.choice(ODD).unwrap();
        }
        let Ok(found) = files.try_load(&pieces.join("\"")) else { continue };
        let mut camera = Camera::new([8, 8]);
        let zoom = rng.choice([1.0, 1.0, 1.0, 0.3]).unwrap();
        camera.set_axes([zoom, 0.0], [0.0, zoom]).pin(found.map.origin(), ScreenPoint::new(0.0, 0.0));
        draw(&found.map, &camera, 7);
        loaded += 1;
    }
    assert!((300..1350).contains(&loaded), "{loaded}");
}
