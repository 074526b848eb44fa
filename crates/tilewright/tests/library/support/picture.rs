//! Pictures, and comparing them pixel by pixel.

use std::path::Path;

use tilewright::Image;

/// Premultiplied RGBA.
#[derive(Clone)]
pub struct Picture {
    /// What drew it.
    pub by: &'static str,
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn from_fn(by: &'static str, size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        Self {
            by,
            size,
            pixels: (0..size[0] * size[1]).map(|at| pixel(at % size[0], at / size[0])).collect(),
        }
    }

    pub fn clear(size: [u32; 2]) -> Self {
        Self::from_fn("the rules", size, |_, _| [0; 4])
    }

    /// Lays `image` over it, with its top left corner here.
    pub fn lay(&mut self, image: &Image, [left, top]: [i32; 2]) -> &mut Self {
        let ([width, height], columns) = (self.size.map(|side| side as i32), image.size()[0] as i32);
        for (&[r, g, b, a], at) in image.rgba().as_chunks().0.iter().zip(0..) {
            let (x, y, alpha) = (left + at % columns, top + at / columns, f32::from(a) / 255.0);
            if (0..width).contains(&x) && (0..height).contains(&y) {
                for (below, above) in self.pixels[(y * width + x) as usize].iter_mut().zip([r, g, b, 255]) {
                    *below = (f32::from(above) * alpha + f32::from(*below) * (1.0 - alpha)).round() as u8;
                }
            }
        }
        self
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    /// Averaged over squares of `side` pixels.
    pub fn shrunk(&self, side: u32) -> Self {
        Self::from_fn("the mean", self.size.map(|length| length / side), |x, y| {
            let square = (0..side * side).map(|at| self.at(x * side + at % side, y * side + at / side));
            let sum = square.fold([0; 4], |sum, pixel| std::array::from_fn(|c| sum[c] + u32::from(pixel[c])));
            sum.map(|channel| ((channel + side * side / 2) / (side * side)) as u8)
        })
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = u8> {
        assert_eq!(self.size, other.size);
        let widest = |(a, b): (&[u8; 4], &[u8; 4])| (0..4).fold(0, |most, c| a[c].abs_diff(b[c]).max(most));
        self.pixels.iter().zip(&other.pixels).map(widest)
    }

    /// The mean, over the pixels, of the largest difference in any channel.
    pub fn mean_difference(&self, other: &Self) -> f64 {
        self.differences(other).map(f64::from).sum::<f64>() / self.pixels.len() as f64
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel[3] >= 254)
    }

    /// No channel of any pixel may differ by more than `tolerance`.
    #[track_caller]
    pub fn assert_matches(&self, expected: &Self, tolerance: u8, what: &str) {
        self.assert_matches_but(0, expected, tolerance, what);
    }

    /// A failure saves the expected picture, the difference and this one side by side.
    #[track_caller]
    pub fn assert_matches_but(&self, allowed: usize, expected: &Self, tolerance: u8, what: &str) {
        let is_wrong: Vec<bool> =
            self.differences(expected).map(|difference| difference > tolerance).collect();
        let wrong: Vec<u32> = (0..).zip(&is_wrong).filter(|(_, wrong)| **wrong).map(|(at, _)| at).collect();
        if wrong.len() <= allowed {
            return;
        }
        let [width, height] = self.size;
        let name = std::thread::current().name().unwrap_or("test").replace("::", "-");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        let side_by_side =
            image::RgbaImage::from_fn(3 * width, height, |x, y| match (x / width, x % width) {
                (0, x) => expected.at(x, y).into(),
                (1, x) => [u8::from(is_wrong[(y * width + x) as usize]) * 255, 0, 0, 255].into(),
                (_, x) => self.at(x, y).into(),
            });
        side_by_side.save(&path).unwrap();
        let (x, y) = (wrong[0] % width, wrong[0] / width);
        panic!(
            "{what}: {} pixels differ. At {x},{y} {} has {:?} and {} has {:?}. See {}",
            wrong.len(),
            self.by,
            self.at(x, y),
            expected.by,
            expected.at(x, y),
            path.display()
        );
    }
}
