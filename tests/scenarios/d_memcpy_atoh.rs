//! D. `hipMemcpyAtoH`: from a one-row array to the host.

// HIP 6 deprecates it.
#![allow(deprecated)]

use cuda_hip_tests::Need::{Hip, Probe};
use cuda_hip_tests::{Case, assert_same, check};
use hip_runtime_sys::*;
use std::fmt::Debug;
use std::ptr::null_mut;

const WIDTH: usize = 10;
/// Room for the copy that is too long, should it wrongly succeed.
const ROOM: usize = 12;

trait Element: ChannelElement + From<u8> + Copy + PartialEq + Debug + 'static {}
impl<T: ChannelElement + From<u8> + Copy + PartialEq + Debug + 'static> Element for T {}

pub fn cases() -> Vec<Case> {
    let mut cases: Vec<_> =
        [typed_cases::<u8>(), typed_cases::<i32>(), typed_cases::<f32>()].into_iter().flatten().collect();
    let on_nvidia =
        [Hip, Probe(|| (!cfg!(hip_platform = "nvidia")).then(|| "needs the NVIDIA platform".into()))];
    type Call = unsafe fn(&Fixture<f32>) -> hipError_t;
    let negative: [(_, &[_], Call); 4] = [
        ("null_destination", &[Hip], |it| unsafe { hipMemcpyAtoH(null_mut(), it.array, 0, 8) }),
        ("source_offset_100", &[Hip], |it| unsafe { hipMemcpyAtoH(it.host.cast(), it.array, 100, 8) }),
        ("twelve_of_ten_floats", &[Hip], |it| unsafe { hipMemcpyAtoH(it.host.cast(), it.array, 0, 12 * 4) }),
        ("null_source_array", &on_nvidia, |it| unsafe { hipMemcpyAtoH(it.host.cast(), null_mut(), 0, 8) }),
    ];
    for (name, needs, call) in negative {
        cases.push(Case::new(format!("d_memcpy_atoh::{name}"), needs, move || unsafe {
            let fixture = Fixture::new(false);
            assert_ne!(call(&fixture), hipSuccess, "the status of hipMemcpyAtoH");
            _ = hipGetLastError();
            fixture.verify_and_free(0);
        }));
    }
    cases.push(Case::new("d_memcpy_atoh::zero_bytes", &on_nvidia, || unsafe {
        Fixture::<f32>::new(false).copy(0)
    }));
    cases
}

fn typed_cases<T: Element>() -> [Case; 3] {
    let name = |case, variant| format!("d_memcpy_atoh::{case}::{}{variant}", std::any::type_name::<T>());
    [
        Case::new(name("basic", "::pageable"), &[Hip], || unsafe { Fixture::<T>::new(false).copy(2) }),
        Case::new(name("basic", "::pinned"), &[Hip], || unsafe { Fixture::<T>::new(true).copy(2) }),
        Case::new(name("peer_device", ""), &[Hip, Probe(why_no_peer)], || unsafe {
            let fixture = Fixture::<T>::new(false);
            check!(hipDeviceSynchronize());
            check!(hipSetDevice(1));
            fixture.copy(2);
            check!(hipSetDevice(0));
        }),
    ]
}

fn why_no_peer() -> Option<String> {
    let (mut devices, mut has_access) = (0, 0);
    if !cfg!(hip_platform = "amd") {
        return Some("needs the AMD platform and two GPUs".into());
    }
    unsafe { check!(hipGetDeviceCount(&mut devices)) };
    if devices < 2 {
        return Some("needs two GPUs".into());
    }
    unsafe { check!(hipDeviceCanAccessPeer(&mut has_access, 1, 0)) };
    (has_access == 0).then(|| "device 1 cannot reach device 0".into())
}

struct Fixture<T> {
    array: hipArray_t,
    host: *mut T,
    is_pinned: bool,
}

impl<T: Element> Fixture<T> {
    fn source() -> [T; WIDTH] {
        std::array::from_fn(|i| T::from(i as u8 + 1))
    }

    fn background() -> [T; ROOM] {
        std::array::from_fn(|i| T::from(i as u8 + 100))
    }

    unsafe fn new(is_pinned: bool) -> Self {
        let (mut array, mut host, row) = (null_mut(), null_mut(), size_of::<[T; WIDTH]>());
        check!(hipSetDevice(0));
        check!(hipMallocArray(&mut array, &hipChannelFormatDesc::of::<T>(), WIDTH, 1, hipArrayDefault));
        check!(hipMemcpy2DToArray(
            array,
            0,
            0,
            Self::source().as_ptr().cast(),
            row,
            row,
            1,
            hipMemcpyHostToDevice
        ));
        if is_pinned {
            check!(hipHostMalloc(&mut host, size_of::<[T; ROOM]>(), hipHostMallocDefault));
        } else {
            host = libc::malloc(size_of::<[T; ROOM]>());
        }
        assert!(!host.is_null());
        host.cast::<[T; ROOM]>().write(Self::background());
        Self { array, host: host.cast(), is_pinned }
    }

    unsafe fn copy(self, count: usize) {
        check!(hipMemcpyAtoH(self.host.cast(), self.array, 0, count * size_of::<T>()));
        self.verify_and_free(count);
    }

    unsafe fn verify_and_free(self, copied: usize) {
        let mut expected = Self::background();
        expected[..copied].copy_from_slice(&Self::source()[..copied]);
        assert_same("the destination", &*self.host.cast::<[T; ROOM]>(), &expected);
        if self.is_pinned {
            check!(hipHostFree(self.host.cast()));
        } else {
            libc::free(self.host.cast());
        }
        check!(hipFreeArray(self.array));
    }
}
