//! What users rely on, checked at compile time against figures that do not come from the parse.

use crate::{cudaEvent_t, cudaFunction_t, cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaMemPool_t};
use crate::{cudaStream_t, cudaUUID_t, cudaUserObject_t, dim3};
use core::mem::offset_of;
use cuda_driver_sys as driver;
use static_assertions::{assert_type_eq_all, const_assert, const_assert_eq};

const_assert_eq!(size_of::<dim3>(), 12);
const_assert_eq!(align_of::<dim3>(), 4);
const_assert!(offset_of!(dim3, x) == 0 && offset_of!(dim3, y) == 4 && offset_of!(dim3, z) == 8);

const_assert!(size_of::<driver::CUuuid>() == 16 && size_of::<cudaUUID_t>() == 16);
const_assert!(align_of::<driver::CUuuid>() == 1 && align_of::<cudaUUID_t>() == 1);
const_assert!(offset_of!(driver::CUuuid, bytes) == 0 && offset_of!(cudaUUID_t, bytes) == 0);

assert_type_eq_all!(cudaUUID_t, driver::CUuuid);
assert_type_eq_all!(cudaStream_t, driver::CUstream);
assert_type_eq_all!(cudaEvent_t, driver::CUevent);
assert_type_eq_all!(cudaFunction_t, driver::CUfunction);
assert_type_eq_all!(cudaGraph_t, driver::CUgraph);
assert_type_eq_all!(cudaGraphExec_t, driver::CUgraphExec);
assert_type_eq_all!(cudaGraphNode_t, driver::CUgraphNode);
assert_type_eq_all!(cudaMemPool_t, driver::CUmemoryPool);
assert_type_eq_all!(cudaUserObject_t, driver::CUuserObject);
