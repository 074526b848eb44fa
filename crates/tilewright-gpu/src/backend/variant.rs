//! The ways of drawing: a shader's switches, and the blend state.

use tilewright_core::Blend;

use super::wgpu;
use crate::shaders::Shader;

/// A shader and its switches. They are constants of a pipeline, so that a plain layer pays for none of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub pass: Pass,
    pub filtered: bool,
    pub two_levels: bool,
    pub clipped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Grid {
        stacked: bool,
        animated: bool,
        sharp: bool,
        across_tiles: bool,
        tinted: bool,
    },
    Colors {
        smooth: bool,
        diagonal: bool,
    },
    Overview {
        fading: bool,
    },
    /// The overview, filtered, in a view that is not turned.
    UprightOverview {
        fading: bool,
        opaque: bool,
    },
    /// The quads of a fused run are `cut` to the parts of it that are drawn again.
    Quads {
        smooth: bool,
        soft_edges: bool,
        solids: bool,
        spread: bool,
        cut: bool,
    },
    PlainQuads {
        cut: bool,
    },
    Fused {
        upright: bool,
        shrunk: bool,
        opaque: bool,
    },
    /// A fused run at a whole zoom.
    WholeFused {
        opaque: bool,
    },
    /// Makes parts of a fused run clear.
    Clear,
}

impl Pass {
    pub fn shader(self) -> Shader {
        match self {
            Self::Grid { .. } => Shader::Grid,
            Self::Colors { .. } => Shader::Colors,
            Self::Overview { .. } | Self::UprightOverview { .. } => Shader::Overview,
            Self::Quads { .. } | Self::PlainQuads { .. } => Shader::Quads,
            Self::Fused { .. } | Self::WholeFused { .. } | Self::Clear => Shader::Fused,
        }
    }
}

impl Variant {
    /// `pass` with every shared switch off.
    pub const fn plain(pass: Pass) -> Self {
        Self { pass, filtered: false, two_levels: false, clipped: false }
    }

    pub fn constants(self, linear: bool) -> Vec<(&'static str, f64)> {
        let own = match self.pass {
            Pass::Grid { stacked, animated, sharp, across_tiles, tinted } => {
                vec![
                    ("STACKED", stacked),
                    ("ANIMATED", animated),
                    ("SHARP", sharp),
                    ("ACROSS_TILES", across_tiles),
                    ("TINTED", tinted),
                ]
            }
            Pass::Colors { smooth, diagonal } => vec![("SMOOTH", smooth), ("DIAGONAL", diagonal)],
            Pass::Overview { fading } | Pass::UprightOverview { fading, .. } => vec![("FADING", fading)],
            Pass::Quads { smooth, soft_edges, solids, spread, .. } => {
                vec![("SMOOTH", smooth), ("SOFT_EDGES", soft_edges), ("SOLIDS", solids), ("SPREAD", spread)]
            }
            Pass::PlainQuads { .. } => {
                ["SMOOTH", "SOFT_EDGES", "SOLIDS", "SPREAD"].map(|name| (name, false)).to_vec()
            }
            Pass::Fused { upright, shrunk, .. } => vec![("UPRIGHT", upright), ("SHRUNK", shrunk)],
            Pass::WholeFused { .. } | Pass::Clear => vec![("UPRIGHT", true), ("SHRUNK", false)],
        };
        let shared = [
            ("FILTERED", self.filtered),
            ("TWO_LEVELS", self.two_levels),
            ("LINEAR", linear),
            ("CLIPPED", self.clipped),
        ];
        own.into_iter().chain(shared).map(|(name, on)| (name, f64::from(on))).collect()
    }
}

/// Whether a blend mode can be drawn without reading the picture so far.
pub(super) fn is_fixed_function(blend: Blend) -> bool {
    matches!(blend, Blend::Normal | Blend::Add | Blend::Multiply | Blend::Screen)
}

/// Whether a blend mode takes one draw call, so that quads which overlap still blend one after the other.
pub(super) fn is_one_step(blend: Blend) -> bool {
    matches!(blend, Blend::Normal | Blend::Add | Blend::Screen)
}

/// The states to draw with, one after the other. Modes that have none are drawn as normal.
pub(super) fn blend_states(blend: Blend) -> Vec<wgpu::BlendState> {
    use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let sum = |(src_factor, dst_factor)| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let state = |color, alpha| wgpu::BlendState { color: sum(color), alpha: sum(alpha) };
    match blend {
        Blend::Add => vec![state((One, One), (One, One))],
        Blend::Screen => vec![state((One, OneMinusSrc), (One, OneMinusSrcAlpha))],
        // What is there is darkened, and then the layer shows as itself wherever that was clear.
        Blend::Multiply => {
            vec![
                state((Dst, OneMinusSrcAlpha), (Zero, One)),
                state((OneMinusDstAlpha, One), (OneMinusDstAlpha, One)),
            ]
        }
        _ => vec![wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING],
    }
}
