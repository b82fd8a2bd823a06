// sppark's transforms, as msm.cu has its sums of points.
#include <ff/bls12-381.hpp>
#include <ntt/ntt.cuh>

#ifndef __CUDA_ARCH__
RustError transform(fr_t *values, uint32_t log_count) {
    return NTT::Base(select_gpu(0), values, log_count, NTT::InputOutputOrder::NN, NTT::Direction::forward, NTT::Type::coset);
}
#endif
