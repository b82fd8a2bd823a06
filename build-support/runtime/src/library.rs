//! A library that is opened at the first call, and the slots that its functions are called through.

use crate::loader;
use core::cell::UnsafeCell;
use core::ffi::{CStr, c_void};
use core::fmt::Write;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicPtr, AtomicU8, Ordering};

pub type Slot = AtomicPtr<c_void>;

/// What a slot points at. rustc checks a call of this sooner than one of the generic method.
#[inline(always)]
pub fn load(slot: &Slot) -> *mut c_void {
    slot.load(Ordering::Acquire)
}

#[derive(Clone, Copy)]
pub enum Missing {
    Library,
    Symbol,
}

impl Missing {
    /// What a function that returns a string returns in its place.
    pub fn text(self) -> &'static CStr {
        match self {
            Self::Library => c"the library could not be loaded",
            Self::Symbol => c"the library lacks this function",
        }
    }
}

/// A lazily bound function that takes `...`, which Rust cannot define. It is called like any other.
pub struct Variadic<F> {
    library: &'static Library,
    symbol: &'static str,
    slot: Slot,
    /// What is called if it is missing.
    stand_in: Slot,
    of_type: PhantomData<F>,
}

impl<F> Variadic<F> {
    /// # Safety
    /// `F` must be a function pointer through which the symbol, and the stand-in, can be called.
    pub const unsafe fn new(library: &'static Library, symbol: &'static str, stand_in: *mut c_void) -> Self {
        let stand_in = Slot::new(stand_in);
        Self { library, symbol, slot: Slot::new(core::ptr::null_mut()), stand_in, of_type: PhantomData }
    }
}

impl<F> core::ops::Deref for Variadic<F> {
    type Target = F;

    fn deref(&self) -> &F {
        let mut slot = &self.slot;
        if slot.load(Ordering::Acquire).is_null() {
            let found = self.library.find(self.symbol);
            if found.is_null() {
                slot = &self.stand_in;
            } else {
                _ = slot.compare_exchange(core::ptr::null_mut(), found, Ordering::AcqRel, Ordering::Acquire);
            }
        }
        // SAFETY: the slot holds an `F`, as `new` was promised, and one that is not null is never written again.
        unsafe { &*slot.as_ptr().cast::<F>() }
    }
}

const UNOPENED: u8 = 0;
const PUBLISHING: u8 = 1;
const PUBLISHED: u8 = 2;

pub struct Library {
    candidates: &'static [&'static CStr],
    companions: &'static [&'static CStr],
    is_system: bool,
    /// Where a symbol that this one lacks is sought.
    next: Option<&'static Library>,
    state: AtomicU8,
    outcome: UnsafeCell<Outcome>,
}

// SAFETY: `outcome` is written once, by the thread that takes `state` to PUBLISHING, and is read only
// after PUBLISHED is seen.
unsafe impl Sync for Library {}

struct Outcome {
    /// Null if no candidate opened.
    handle: *mut c_void,
    reason: [u8; 512],
    length: usize,
}

impl Outcome {
    const EMPTY: Self = Self { handle: core::ptr::null_mut(), reason: [0; 512], length: 0 };
}

impl Write for Outcome {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        for character in text.chars() {
            let room = self.reason.get_mut(self.length..self.length + character.len_utf8());
            self.length += character.encode_utf8(room.ok_or(core::fmt::Error)?).len();
        }
        Ok(())
    }
}

impl Library {
    pub const fn new(
        candidates: &'static [&'static CStr],
        companions: &'static [&'static CStr],
        is_system: bool,
    ) -> Self {
        Self {
            candidates,
            companions,
            is_system,
            next: None,
            state: AtomicU8::new(UNOPENED),
            outcome: UnsafeCell::new(Outcome::EMPTY),
        }
    }

    pub const fn before(mut self, next: &'static Library) -> Self {
        self.next = Some(next);
        self
    }

    /// Each library is opened only when the search reaches it.
    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        core::iter::successors(Some(self), |library| library.next).map(Self::outcome)
    }

    /// The address of `symbol`, which ends with a zero byte, or null.
    pub fn find(&self, symbol: &str) -> *mut c_void {
        let Ok(name) = CStr::from_bytes_until_nul(symbol.as_bytes()) else { return core::ptr::null_mut() };
        let handles = self.outcomes().map(|outcome| outcome.handle).filter(|handle| !handle.is_null());
        // SAFETY: each handle is open and is never closed.
        let mut addresses = handles.map(|handle| unsafe { loader::symbol(handle, name) });
        addresses.find(|address| !address.is_null()).unwrap_or_default()
    }

    /// The same, and it points the slot at what it finds.
    #[cold]
    pub fn bind(&self, slot: &Slot, symbol: &str) -> *mut c_void {
        let address = self.find(symbol);
        if !address.is_null() {
            slot.store(address, Ordering::Release);
        }
        address
    }

    /// Why a symbol was not found.
    pub fn missing(&self) -> Missing {
        if self.error().is_some() { Missing::Library } else { Missing::Symbol }
    }

    pub fn error(&self) -> Option<&str> {
        let Outcome { reason, length, .. } = self.outcomes().find(|outcome| outcome.handle.is_null())?;
        Some(core::str::from_utf8(&reason[..*length]).unwrap_or_default())
    }

    fn outcome(&self) -> &Outcome {
        if self.state.load(Ordering::Acquire) == UNOPENED {
            // Racing threads all open it. Waiting for one that is inside the system loader could deadlock
            // a caller that holds the loader's lock, as a library's constructor does.
            let outcome = self.open();
            if self.state.compare_exchange(UNOPENED, PUBLISHING, Ordering::Acquire, Ordering::Relaxed).is_ok()
            {
                // SAFETY: only this thread won the exchange, and nobody reads yet.
                unsafe { self.outcome.get().write(outcome) };
                self.state.store(PUBLISHED, Ordering::Release);
            }
        }
        while self.state.load(Ordering::Acquire) != PUBLISHED {
            core::hint::spin_loop();
        }
        // SAFETY: published, so never written again.
        unsafe { &*self.outcome.get() }
    }

    fn open(&self) -> Outcome {
        let (mut outcome, mut companions) = (Outcome::EMPTY, self.companions.iter());
        for candidate in self.candidates {
            // A second copy of a runtime would not know the first one's streams and allocations.
            outcome.handle = loader::already_loaded(file_name(candidate));
            if outcome.handle.is_null() {
                let absent = companions
                    .by_ref()
                    .filter(|companion| loader::already_loaded(file_name(companion)).is_null());
                absent.for_each(|companion| _ = loader::open(companion, false));
                outcome.handle = loader::open(candidate, self.is_system);
            }
            if !outcome.handle.is_null() {
                break;
            }
            let separator = if outcome.length == 0 { "" } else { "; " };
            // An error here only means that the text is cut short.
            outcome
                .write_str(separator)
                .and_then(|()| loader::describe_failure(candidate, &mut outcome))
                .ok();
        }
        outcome
    }
}

fn file_name(path: &CStr) -> &CStr {
    let is_separator = |byte: &u8| *byte == b'/' || (cfg!(windows) && *byte == b'\\');
    &path[path.to_bytes().iter().rposition(is_separator).map_or(0, |at| at + 1)..]
}
