#[test]
fn it_answers() {
    unsafe {
        assert_eq!((NV_ENC_CODEC_H264_GUID.Data1, NV_ENC_CODEC_H264_GUID.Data4[7]), (0x6bc8_2762, 0xbf));
        assert_eq!(NvEncodeAPIGetMaxSupportedVersion(&mut 0).result().is_err(), load_error().is_some());
    }
}
