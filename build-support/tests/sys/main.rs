//! Discovery, link plans and saved bindings, on directory trees that only look like toolkits.

#![cfg(unix)]

mod cuda;
mod doctor;
mod hip;
mod link_plans;
mod machine;
mod saved;
