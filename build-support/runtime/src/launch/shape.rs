//! How many threads a launch has, and how they are grouped.

/// The size of a grid, a block or a cluster. It is made from `256`, `(16, 16)`, `(8, 8, 4)`, an array of three, or a `dim3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub [u32; 3]);

impl From<u32> for Size {
    #[inline]
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<(u32, u32)> for Size {
    #[inline]
    fn from((x, y): (u32, u32)) -> Self {
        Self([x, y, 1])
    }
}

impl From<(u32, u32, u32)> for Size {
    #[inline]
    fn from(axes: (u32, u32, u32)) -> Self {
        Self(axes.into())
    }
}

impl From<[u32; 3]> for Size {
    #[inline]
    fn from(axes: [u32; 3]) -> Self {
        Self(axes)
    }
}

/// A launch's numbers as the user gave them. They are wider than a vendor's call takes, so that an error can quote them.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub grid: [u64; 3],
    pub block: [u32; 3],
    pub shared_memory: usize,
    pub cluster: Option<[u32; 3]>,
    pub is_cooperative: bool,
}

impl Shape {
    #[inline]
    pub fn new(grid: [u64; 3], block: Size) -> Self {
        Self { grid, block: block.0, shared_memory: 0, cluster: None, is_cooperative: false }
    }
}

/// The product of the axes, or `u64::MAX` if it is larger.
pub fn count(axes: [impl Into<u64>; 3]) -> u64 {
    axes.into_iter().map(Into::into).fold(1, u64::saturating_mul)
}
