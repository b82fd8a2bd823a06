//! A minimal C library for the parse.
//!
//! With it, the bindings need no system, clang, OpenGL or EGL headers, for any target, and none can leak in.

use cuda_hip_toolkit::{Result, files};
use std::path::{Path, PathBuf};

const DEFINITIONS: &str = include_str!("../../embed/stand_in.h");

/// Macros and not typedefs, so that the bindings say `c_uint` and fit any OpenGL crate.
const OPENGL: &str = "#define GL_VERSION 0x1F02\n#define GLuint unsigned int\n#define GLenum unsigned int\n";

const EGL: &str = "#define EGLint int\n#define EGLImageKHR void *\n#define EGLStreamKHR void *\n#define EGLSyncKHR void *\n";

const HEADERS: &str = "assert ctype errno float inttypes limits math stdalign stdarg stdbool stddef stdint stdio \
                       stdlib string time sys/types";

/// Writes them below `scratch`, and returns their include folder.
pub fn write(scratch: &Path) -> Result<PathBuf> {
    let dir = scratch.join("stand-ins");
    files::write(&dir.join("stand_in.h"), DEFINITIONS)?;
    files::write(&dir.join("GL/gl.h"), OPENGL)?;
    files::write(&dir.join("EGL/egl.h"), EGL)?;
    files::write(&dir.join("EGL/eglext.h"), "")?;
    for header in HEADERS.split_whitespace() {
        files::write(&dir.join(format!("{header}.h")), "#include <stand_in.h>\n")?;
    }
    Ok(dir)
}
