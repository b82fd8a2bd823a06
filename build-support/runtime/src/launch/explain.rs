//! Finds the limit that a failed launch has passed. The vendors return one status for most of them.

use super::error::{Cause, Failure};
use super::shape::{Shape, count};
use super::vendor::{DeviceLimits, KernelLimits, Limits, Mode};
use crate::kernel::Description;

/// The failure of a call that looks for a kernel or a variable.
#[cold]
pub fn not_obtained<V: Limits>(status: V::Status, description: &Description) -> Failure<V::Status> {
    let no_code = |DeviceLimits { compute_capability, .. }| Cause::NoCode {
        compiled_for: description.architectures,
        compute_capability,
    };
    Failure { status, cause: (status == V::NO_CODE_FOR_GPU).then(|| V::device().ok().map(no_code)).flatten() }
}

/// The same, if it looked in a module.
#[cold]
pub fn not_in_module<V: Limits>(status: V::Status, description: &Description) -> Failure<V::Status> {
    if status == V::NOT_FOUND {
        return Failure::new(status, Cause::NotInModule);
    }
    not_obtained::<V>(status, description)
}

/// `None` if the launch is within every limit, or the driver cannot be asked.
///
/// # Safety
/// The kernel must be loaded.
#[cold]
pub unsafe fn passed_limit<V: Limits>(kernel: V::Kernel, shape: &Shape) -> Option<Cause> {
    let device = V::device().ok()?;
    // SAFETY: the caller vouches for the kernel.
    unsafe {
        let of_kernel = V::kernel(kernel).ok()?;
        empty(shape)
            .or_else(|| block(shape, &device, &of_kernel))
            .or_else(|| grid(shape, &device, V::THREADS_PER_AXIS))
            .or_else(|| shared_memory(shape, &device, &of_kernel))
            .or_else(|| {
                let largest = || V::largest_cluster(kernel, shape.block, shape.shared_memory as u32).ok();
                cluster(shape, &device, &of_kernel, largest)
            })
            .or_else(|| {
                let resident =
                    || V::resident_blocks(kernel, count(shape.block) as i32, shape.shared_memory).ok();
                cooperative(shape, &device, resident)
            })
    }
}

fn empty(shape: &Shape) -> Option<Cause> {
    let of =
        |what, axes: [u64; 3]| Some(Cause::Empty { what, axis: axes.iter().position(|size| *size == 0)? });
    of("grid", shape.grid)
        .or_else(|| of("block", shape.block.map(u64::from)))
        .or_else(|| of("cluster", shape.cluster?.map(u64::from)))
}

fn block(shape: &Shape, device: &DeviceLimits, kernel: &KernelLimits) -> Option<Cause> {
    let threads = count(shape.block);
    if threads > device.threads.into() {
        return Some(Cause::BlockThreads { threads, limit: device.threads });
    }
    if let Some(axis) = (0..3).find(|&axis| shape.block[axis] > device.block[axis]) {
        return Some(Cause::BlockAxis { axis, threads: shape.block[axis], limit: device.block[axis] });
    }
    let (threads, registers) = (threads as u32, kernel.registers_per_thread);
    // A GPU hands out registers in groups, so they can also lower the kernel's limit when their plain sum would fit.
    (threads > kernel.threads).then(|| match threads * registers > device.registers {
        true => Cause::Registers { threads, per_thread: registers, limit: device.registers },
        false => Cause::KernelThreads { threads, limit: kernel.threads, registers },
    })
}

fn grid(shape: &Shape, device: &DeviceLimits, threads_per_axis: u64) -> Option<Cause> {
    (0..3).find_map(|axis| {
        let limit = u64::from(device.grid[axis]).min(threads_per_axis / u64::from(shape.block[axis]));
        (shape.grid[axis] > limit).then_some(Cause::GridAxis { axis, blocks: shape.grid[axis], limit })
    })
}

fn shared_memory(shape: &Shape, device: &DeviceLimits, kernel: &KernelLimits) -> Option<Cause> {
    let (dynamic, fixed, limit) = (shape.shared_memory, kernel.static_shared_memory, device.shared_memory);
    (dynamic.saturating_add(fixed as usize) > limit as usize).then_some(Cause::SharedMemory {
        dynamic,
        fixed,
        limit,
    })
}

fn cluster(
    shape: &Shape,
    device: &DeviceLimits,
    kernel: &KernelLimits,
    largest: impl FnOnce() -> Option<u32>,
) -> Option<Cause> {
    let given = shape.cluster.or(kernel.cluster)?;
    if !device.has_clusters {
        return Some(Cause::Unsupported(Mode::Cluster(given)));
    }
    if let Some(demanded) = kernel.cluster.filter(|demanded| *demanded != given) {
        return Some(Cause::OtherCluster { given, demanded });
    }
    if let Some(axis) = (0..3).find(|&axis| !shape.grid[axis].is_multiple_of(given[axis].into())) {
        return Some(Cause::ClusterRemainder { axis, grid: shape.grid[axis], cluster: given[axis] });
    }
    let (blocks, limit) = (count(given), largest()?);
    (blocks > limit.into()).then_some(Cause::ClusterBlocks { blocks, limit })
}

fn cooperative(
    shape: &Shape,
    device: &DeviceLimits,
    resident: impl FnOnce() -> Option<u32>,
) -> Option<Cause> {
    if !shape.is_cooperative {
        return None;
    }
    let (blocks, limit) = (count(shape.grid), u64::from(resident()?) * u64::from(device.multiprocessors));
    (blocks > limit).then_some(Cause::CooperativeBlocks { blocks, limit })
}
