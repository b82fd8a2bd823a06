//! An OpenGL context with no display, on CUDA's first device. EGL is opened at run time, so no build needs it.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

type Handle = *mut c_void;

const CUDA_DEVICE_NV: i32 = 0x323A;
const PLATFORM_DEVICE_EXT: u32 = 0x313F;
const OPENGL_API: u32 = 0x30A2;

/// The address of a function of EGL or OpenGL.
pub unsafe fn address(name: &str) -> Result<Handle, String> {
    let library = libc::dlopen(c"libEGL.so.1".as_ptr(), libc::RTLD_NOW);
    if library.is_null() {
        return Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into());
    }
    let find: unsafe extern "C" fn(*const c_char) -> Handle =
        std::mem::transmute(libc::dlsym(library, c"eglGetProcAddress".as_ptr()));
    Some(find(format!("{name}\0").as_ptr().cast()))
        .filter(|found| !found.is_null())
        .ok_or(format!("EGL lacks {name}"))
}

/// `function(value => Type, …) -> Type`
macro_rules! call {
    ($function:ident($($value:expr => $of_type:ty),*) $(-> $returns:ty)?) => {{
        let address = crate::egl::address(stringify!($function)).unwrap();
        std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($of_type),*) $(-> $returns)?>(address)($($value),*)
    }};
}

/// A call of OpenGL that must leave no error.
macro_rules! gl {
    ($function:ident $arguments:tt) => {
        crate::egl::call!($function $arguments);
        assert_eq!(crate::egl::call!(glGetError() -> u32), 0, stringify!($function));
    };
}
pub(crate) use {call, gl};

/// It is current on this thread until it is dropped, with all that was made in it.
pub struct Context {
    display: Handle,
    context: Handle,
}

pub fn why_no_context() -> Option<String> {
    unsafe { Context::new() }.err().map(|reason| format!("no OpenGL context: {reason}"))
}

impl Context {
    pub unsafe fn new() -> Result<Self, String> {
        address("eglQueryDevicesEXT")?;
        let (mut devices, mut count) = ([null_mut(); 32], 0);
        call!(eglQueryDevicesEXT(32 => i32, devices.as_mut_ptr() => *mut Handle, &mut count => *mut i32) -> u32);
        let is_cudas_first = |device: &&Handle| {
            let mut ordinal = -1;
            call!(eglQueryDeviceAttribEXT(**device => Handle, CUDA_DEVICE_NV => i32, &mut ordinal => *mut isize) -> u32);
            ordinal == 0
        };
        let device =
            *devices[..count as usize].iter().find(is_cudas_first).ok_or("EGL does not list the GPU")?;
        let none = null_mut();
        let display = call!(eglGetPlatformDisplayEXT(PLATFORM_DEVICE_EXT => u32, device => Handle, none => Handle) -> Handle);
        call!(eglInitialize(display => Handle, none => Handle, none => Handle) -> u32);
        call!(eglBindAPI(OPENGL_API => u32) -> u32);
        let context = call!(eglCreateContext(display => Handle, none => Handle, none => Handle, none => Handle) -> Handle);
        let made = Self { display, context };
        match !context.is_null() && made.make_current(context) {
            true => Ok(made),
            false => Err(format!("EGL's error is {:#x}", call!(eglGetError() -> i32))),
        }
    }

    unsafe fn make_current(&self, context: Handle) -> bool {
        call!(eglMakeCurrent(self.display => Handle, null_mut() => Handle, null_mut() => Handle, context => Handle) -> u32)
            != 0
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe {
            self.make_current(null_mut());
            call!(eglDestroyContext(self.display => Handle, self.context => Handle) -> u32);
        }
    }
}
