//! The options that go with `--voxels`.

use clap::Args;
use tilewright::voxel::{Camera, Point};

#[derive(Args, Clone, Default)]
pub struct VoxelArgs {
    /// Show the tile layers as blocks in 3D; needs a GPU adapter, but a software one will do
    #[arg(long, help_heading = "Blocks")]
    pub voxels: bool,
    /// The camera's position in blocks: east, south and up
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    #[arg(requires = "voxels", help_heading = "Blocks")]
    eye: Option<[f64; 3]>,
    /// The camera's direction in degrees: clockwise from north, and above the horizon
    #[arg(long, value_name = "YAW,PITCH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    #[arg(requires = "voxels", help_heading = "Blocks")]
    look: Option<[f64; 2]>,
    /// How far one can see, from 1 to 4000 blocks [default: 480]
    #[arg(long, value_name = "BLOCKS", value_parser = clap::value_parser!(u32).range(1..=4000))]
    #[arg(requires = "voxels", help_heading = "Blocks")]
    radius: Option<u32>,
    /// Leave out the blocks above this height
    #[arg(long, value_name = "HEIGHT", requires = "voxels", help_heading = "Blocks")]
    cutoff: Option<u32>,
}

impl VoxelArgs {
    pub fn aim(&self, camera: &mut Camera) {
        if let Some([x, y, z]) = self.eye {
            camera.set_position(Point::new(x, y, z));
        }
        if let Some([yaw, pitch]) = self.look {
            camera.set_direction(yaw.to_radians(), pitch.to_radians());
        }
        camera.set_radius(self.radius.unwrap_or(camera.radius())).set_cutoff(self.cutoff);
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number =
        |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= f64::from(u32::MAX));
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} numbers within ±{}, with commas between them", u32::MAX))
}
