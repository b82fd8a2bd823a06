//! Finds which functions are kernels, and which functions and variables only device code can use.
//!
//! A host compiler does not know `__global__` and its kind, so they are redefined to leave an annotation.

#![allow(non_upper_case_globals)]

use super::clang::{Cursor, Place, Unit};
use clang_sys::*;
use std::collections::HashMap;

pub const DEFINITIONS: &str = include_str!("../../embed/marks.h");

/// Many headers make the marks empty unless one of these says that a device compiler reads them.
pub const AS_DEVICE_COMPILER: &str =
    "#define __CUDACC__ 1\n#define __NVCC__ 1\n#define __HIPCC__ 1\n#define __HIP__ 1\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Host,
    Kernel,
    Device,
    Shared,
}

impl Space {
    pub fn of(declaration: Cursor) -> Self {
        // A device compiler's preprocessor leaves the attributes themselves.
        let marks: Vec<_> = (declaration.children().into_iter())
            .filter_map(|child| match child.kind() {
                CXCursor_AnnotateAttr => Some(child.name().strip_prefix("cuda_hip_")?.to_owned()),
                CXCursor_CUDAGlobalAttr => Some("global".into()),
                CXCursor_CUDAHostAttr => Some("host".into()),
                CXCursor_CUDADeviceAttr | CXCursor_CUDAConstantAttr => Some("device".into()),
                CXCursor_CUDASharedAttr => Some("shared".into()),
                _ => None,
            })
            .collect();
        match () {
            // As `tile_global` does.
            _ if marks.iter().any(|mark| mark.ends_with("global")) => Self::Kernel,
            _ if marks.is_empty() || marks.iter().any(|mark| mark == "host") => Self::Host,
            _ if marks.iter().any(|mark| mark == "shared") => Self::Shared,
            _ => Self::Device,
        }
    }
}

/// The marks that a device compiler would see. A declaration is found by its place too, because a type in its identity
/// may be another under that compiler.
#[derive(Default)]
pub struct Marks {
    by_identity: HashMap<String, Space>,
    by_place: HashMap<(Place, String), Space>,
}

impl Marks {
    pub fn of(unit: &Unit) -> Self {
        let mut marks = Self::default();
        marks.add_all(unit.children());
        marks
    }

    fn add_all(&mut self, cursors: Vec<Cursor>) {
        for cursor in cursors {
            match cursor.kind() {
                CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                    self.add_all(cursor.children())
                }
                CXCursor_FunctionDecl | CXCursor_VarDecl if cursor.has_attributes() => {
                    match Space::of(cursor) {
                        Space::Host => {}
                        space => {
                            self.by_identity.insert(cursor.identity(), space);
                            self.by_place.insert((cursor.place(), cursor.name()), space);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    pub fn space_of(&self, declaration: Cursor) -> Space {
        (self.by_identity.get(&declaration.identity()))
            .or_else(|| self.by_place.get(&(declaration.place(), declaration.name())))
            .map_or_else(|| Space::of(declaration), |space| *space)
    }
}
