#[test]
fn it_answers() {
    unsafe {
        assert!((*nppGetLibVersion()).major >= 13);
        let (size, mut shifted) = (NppiRect { x: 0, y: 0, width: 2, height: 2 }, [[0.0; 2]; 4]);
        assert_eq!(nppiGetRotateQuad(size, shifted.as_mut_ptr(), 0.0, 5.0, 0.0), NPP_SUCCESS);
        assert_eq!((shifted[0][0], load_error()), (5.0, None));
    }
}
