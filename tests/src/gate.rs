//! Holds a stream up from a host callback, so that tests of ordering need no timing.

use std::ffi::c_void;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

#[derive(Default)]
pub struct Gate {
    is_open: Mutex<bool>,
    opened: Condvar,
}

impl Gate {
    /// The callback's user data. It is leaked, because a failing test may leave the callback waiting.
    pub fn closed() -> &'static Self {
        Box::leak(Box::default())
    }

    pub fn as_user_data(&'static self) -> *mut c_void {
        (&raw const *self).cast_mut().cast()
    }

    /// Opens by itself in the end, which turns a deadlock into the failure of [`Gate::open`].
    ///
    /// # Safety
    /// `gate` must come from [`Gate::as_user_data`].
    pub unsafe extern "C" fn wait(gate: *mut c_void) {
        let gate = unsafe { &*gate.cast::<Self>() };
        let waited = gate.opened.wait_timeout_while(
            gate.is_open.lock().unwrap(),
            Duration::from_secs(30),
            |is_open| !*is_open,
        );
        *waited.unwrap().0 = true;
    }

    pub fn open(&self) {
        let was_open = std::mem::replace(&mut *self.is_open.lock().unwrap(), true);
        self.opened.notify_all();
        assert!(!was_open, "a call waited for the stream that was held up");
    }
}
