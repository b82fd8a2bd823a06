// sppark is a library of templates. This file and its neighbour use it as its own programs do, which makes its kernels.
#include <ff/bls12-381.hpp>
#include <ec/jacobian_t.hpp>
#include <ec/xyzz_t.hpp>

typedef jacobian_t<fp_t> point_t;
typedef xyzz_t<fp_t> bucket_t;
typedef bucket_t::affine_t affine_t;
typedef fr_t scalar_t;

#include <msm/pippenger.cuh>

#ifndef __CUDA_ARCH__
RustError multiply(point_t *sum, const affine_t *points, size_t count, const scalar_t *scalars) {
    return mult_pippenger<bucket_t>(sum, points, count, scalars, false);
}
#endif
