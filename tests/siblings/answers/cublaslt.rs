#[test]
fn it_answers() {
    unsafe {
        let mut storage = cublasLtMatmulDescOpaque_t::default();
        let status = cublasLtMatmulDescInit(&mut storage, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        assert_eq!(status, CUBLAS_STATUS_SUCCESS);
    }
}
