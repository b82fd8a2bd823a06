#[repr(C)]
pub struct Steady {
    pub n: crate::Count,
}
