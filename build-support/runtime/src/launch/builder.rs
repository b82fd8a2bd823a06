//! `Launch` and its options.

use super::shape::{Shape, Size};
use super::vendor::{Api, Mode, Stream, Vendor};
use core::fmt;

/// The most raw attributes that a launch holds. It has them by value, so that it needs no allocation and no lifetime.
pub const MOST_ATTRIBUTES: usize = 8;

/// A grid, a block and options: what C++ writes between `<<<` and `>>>`. It can be used for any number of launches.
#[must_use = "it launches nothing until it is run"]
pub struct Launch<A: Api, const PER_THREAD: bool> {
    pub(super) shape: Shape,
    pub(super) stream: Stream<A>,
    pub(super) covers_nothing: bool,
    pub(super) is_dependent: bool,
    pub(super) attributes: [Option<A::Attribute>; MOST_ATTRIBUTES],
    /// It goes on counting when `attributes` is full, so that running the launch can refuse it.
    pub(super) attribute_count: usize,
}

impl<A: Api, const PER_THREAD: bool> Launch<A, PER_THREAD> {
    /// A launch of `grid` blocks, each of `block` threads, in the null stream.
    #[inline]
    pub fn new(grid: impl Into<Size>, block: impl Into<Size>) -> Self {
        Self::of(Shape::new(grid.into().0.map(u64::from), block.into()))
    }

    /// A launch of the fewest blocks of `threads` threads that give each of `len` elements a thread.
    ///
    /// If `len` is 0, running it does nothing and succeeds. If `len` needs more blocks than the GPU allows, running it is an error.
    #[inline]
    pub fn covering(len: usize, threads: u32) -> Self {
        // A block of no threads is refused when the launch is run.
        let blocks = (len as u64).div_ceil(threads.max(1).into());
        Self { covers_nothing: len == 0, ..Self::of(Shape::new([blocks, 1, 1], threads.into())) }
    }

    #[inline]
    fn of(shape: Shape) -> Self {
        Self {
            shape,
            stream: stream_for::<A, PER_THREAD>(Default::default()),
            covers_nothing: false,
            is_dependent: false,
            attributes: [None; MOST_ATTRIBUTES],
            attribute_count: 0,
        }
    }

    /// Sets the stream. Null is the legacy default stream, and in the module `per_thread` the calling thread's own.
    #[inline]
    pub fn stream(mut self, stream: Stream<A>) -> Self {
        self.stream = stream_for::<A, PER_THREAD>(stream);
        self
    }

    /// Sets the bytes of dynamic shared memory for each block. If the kernel may not have that many yet, as above 48 KB on
    /// NVIDIA, running the launch first allows it all that the GPU has.
    #[inline]
    pub fn shared_memory(mut self, bytes: usize) -> Self {
        self.shape.shared_memory = bytes;
        self
    }

    /// Groups the blocks into clusters of this size, which must divide the grid. It needs NVIDIA's compute capability 9.0.
    #[inline]
    pub fn cluster(mut self, blocks: impl Into<Size>) -> Self {
        self.shape.cluster = Some(blocks.into().0);
        self
    }

    /// Runs all the blocks at once, so that the kernel can synchronise its whole grid.
    #[inline]
    pub fn cooperative(mut self) -> Self {
        self.shape.is_cooperative = true;
        self
    }

    /// Lets the kernel start before the previous one in its stream has ended, which NVIDIA calls a programmatic dependent
    /// launch. The kernel must call `cudaGridDependencySynchronize` before it reads that one's results.
    #[inline]
    pub fn dependent(mut self) -> Self {
        self.is_dependent = true;
        self
    }

    /// Adds one of the vendor's launch attributes, such as a priority. With more than eight, running the launch is an error.
    #[inline]
    pub fn attribute(mut self, attribute: A::Attribute) -> Self {
        if let Some(place) = self.attributes.get_mut(self.attribute_count) {
            *place = Some(attribute);
        }
        self.attribute_count += 1;
        self
    }

    #[inline]
    pub(super) fn modes(&self) -> impl Iterator<Item = Mode> {
        let cooperative = self.shape.is_cooperative.then_some(Mode::Cooperative);
        let dependent = self.is_dependent.then_some(Mode::Dependent);
        [self.shape.cluster.map(Mode::Cluster), cooperative, dependent].into_iter().flatten()
    }
}

/// In per-thread mode the null stream becomes the thread's own by name, so both modes make the same calls.
#[inline]
pub fn stream_for<A: Api, const PER_THREAD: bool>(stream: Stream<A>) -> Stream<A> {
    if PER_THREAD && stream == Default::default() { A::Vendor::PER_THREAD_STREAM } else { stream }
}

impl<A: Api, const PER_THREAD: bool> Clone for Launch<A, PER_THREAD> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Api, const PER_THREAD: bool> Copy for Launch<A, PER_THREAD> {}

// SAFETY: its pointers are the vendor's handles, which any thread may use, and only unsafe methods hand them on.
unsafe impl<A: Api, const PER_THREAD: bool> Send for Launch<A, PER_THREAD> {}
// SAFETY: as for `Send`, and nothing in it changes through a shared reference.
unsafe impl<A: Api, const PER_THREAD: bool> Sync for Launch<A, PER_THREAD> {}

impl<A: Api, const PER_THREAD: bool> fmt::Debug for Launch<A, PER_THREAD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Launch"))
            .field("shape", &self.shape)
            .field("stream", &self.stream)
            .field("is_dependent", &self.is_dependent)
            .field("attribute_count", &self.attribute_count)
            .finish()
    }
}
