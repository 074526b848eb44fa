//! The kinds of thing that stand or lie on the ground.

/// No prop is taller, and each of its rows has a layer. Since a higher row is in a higher layer, a prop
/// covers whatever stands north of it, and only props whose feet share a row could collide.
pub const PROP_ROWS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prop {
    Oak,
    Birch,
    Maple,
    Cherry,
    Pine,
    SnowyPine,
    Palm,
    Boulder,
    SnowyBoulder,
    Spire,
    SnowySpire,
    Bush,
    Tuft,
    Flowers,
    Poppies,
    Mushrooms,
    Stone,
    Pebbles,
    Ripples,
    Shell,
    Drift,
    Reeds,
    Lilies,
    Wave,
    Sparkle,
    Reef,
    Boat,
    Cottage,
    Farmhouse,
    Well,
    Ruts,
    Fence,
    Wheat,
    Cabbages,
}

impl Prop {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 34] = {
        use Prop::*;
        [
            Oak,
            Birch,
            Maple,
            Cherry,
            Pine,
            SnowyPine,
            Palm,
            Boulder,
            SnowyBoulder,
            Spire,
            SnowySpire,
            Bush,
            Tuft,
            Flowers,
            Poppies,
            Mushrooms,
            Stone,
            Pebbles,
            Ripples,
            Shell,
            Drift,
            Reeds,
            Lilies,
            Wave,
            Sparkle,
            Reef,
            Boat,
            Cottage,
            Farmhouse,
            Well,
            Ruts,
            Fence,
            Wheat,
            Cabbages,
        ]
    };

    /// Whether it is lit evenly enough to be mirrored. Other props keep the sun on their left.
    pub fn may_be_mirrored(self) -> bool {
        use Prop::*;
        matches!(
            self,
            Tuft | Flowers | Poppies | Mushrooms | Ripples | Drift | Reeds | Lilies | Wave | Sparkle
        )
    }
}

/// One column of a prop, whose foot is in the cell that this describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub prop: Prop,
    /// Random bits that choose among its pictures.
    pub variant: u16,
    pub column: u8,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_is_indexed_by_discriminant() {
        assert!(Prop::ALL.into_iter().map(|prop| prop as usize).eq(0..=Prop::Cabbages as usize));
    }
}
