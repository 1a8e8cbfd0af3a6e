//! The models that the program knows, each pinned to one published file.

#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// As `--model` takes it.
    pub name: &'static str,
    pub purpose: &'static str,
    pub licence: &'static str,
    /// How to manage without it.
    pub(super) workaround: &'static str,
    /// The file's name in a folder of models.
    pub file: &'static str,
    pub bytes: u64,
    pub(super) sha256: &'static str,
    repository: &'static str,
    revision: &'static str,
    path: &'static str,
    /// The same network as another project publishes it, which is accepted too.
    pub(super) repackaged: Option<Repackaged>,
    /// A file that the makers' own needs beside it.
    pub(super) companion: Option<&'static Model>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Repackaged {
    pub file: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

const PLAIN_BACKDROP: &str = "A plain backdrop needs no model: select it with --in color:COLOR,15 and crop it with \
                              --trim (image read product-shots).";

pub const U2NETP: Model = Model {
    name: "u2netp",
    workaround: PLAIN_BACKDROP,
    purpose: "subject and background",
    licence: "Apache-2.0",
    file: "u2netp.onnx",
    bytes: 4_574_861,
    sha256: "309c8469258dda742793dce0ebea8e6dd393174f89934733ecc8b14c76f4ddd8",
    repository: "BritishWerewolf/U-2-Netp",
    revision: "7112208dbac3a3642496c8d54e2f0f9bb3dc1dc8",
    path: "onnx/model.onnx",
    repackaged: None,
    companion: None,
};

pub const MODNET: Model = Model {
    name: "modnet",
    workaround: PLAIN_BACKDROP,
    purpose: "portrait cut-outs",
    licence: "Apache-2.0",
    file: "modnet.onnx",
    bytes: 25_888_640,
    sha256: "07c308cf0fc7e6e8b2065a12ed7fc07e1de8febb7dc7839d7b7f15dd66584df9",
    repository: "Xenova/modnet",
    revision: "fa2fa546052fba4c08921230a26cc69a333fca12",
    path: "onnx/model.onnx",
    repackaged: None,
    companion: None,
};

pub const YUNET: Model = Model {
    name: "yunet",
    workaround: "With no model, name each face yourself as ellipse:WxH+X+Y.",
    purpose: "faces",
    licence: "MIT",
    file: "face_detection_yunet_2023mar.onnx",
    bytes: 232_589,
    sha256: "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    repository: "opencv/face_detection_yunet",
    revision: "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    path: "face_detection_yunet_2023mar.onnx",
    repackaged: None,
    companion: None,
};

const TEXT_BY_HAND: &str = "With no model, look at the picture and name each part yourself as WxH+X+Y.";

pub const OCR_DETECTOR: Model = Model {
    name: "ocr-detect",
    workaround: TEXT_BY_HAND,
    purpose: "finding text",
    licence: "Apache-2.0",
    file: "PP-OCRv6_small_det.onnx",
    bytes: 9_880_512,
    sha256: "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
    repository: "PaddlePaddle/PP-OCRv6_small_det_onnx",
    revision: "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
    path: "inference.onnx",
    repackaged: Some(Repackaged {
        file: "PP-OCRv6_det_small.onnx",
        bytes: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    }),
    companion: None,
};

pub const OCR_RECOGNISER: Model = Model {
    name: "ocr-read",
    workaround: TEXT_BY_HAND,
    purpose: "reading text",
    licence: "Apache-2.0",
    file: "PP-OCRv6_small_rec.onnx",
    bytes: 21_159_378,
    sha256: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    repository: "PaddlePaddle/PP-OCRv6_small_rec_onnx",
    revision: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
    path: "inference.onnx",
    repackaged: Some(Repackaged {
        file: "PP-OCRv6_rec_small.onnx",
        bytes: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    }),
    companion: Some(&OCR_ALPHABET),
};

pub const OCR_ALPHABET: Model = Model {
    name: "ocr-alphabet",
    file: "PP-OCRv6_small_rec.yml",
    bytes: 150_579,
    sha256: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
    path: "inference.yml",
    repackaged: None,
    companion: None,
    workaround: TEXT_BY_HAND,
    purpose: "the characters that ocr-read knows",
    licence: "Apache-2.0",
    repository: "PaddlePaddle/PP-OCRv6_small_rec_onnx",
    revision: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
};

impl Model {
    pub const ALL: [&Self; 5] = [&U2NETP, &MODNET, &YUNET, &OCR_DETECTOR, &OCR_RECOGNISER];

    /// The size of the largest file that could be this model.
    pub(super) fn max_bytes(&self) -> u64 {
        self.repackaged.as_ref().map_or(0, |copy| copy.bytes).max(self.bytes)
    }

    /// Where the pinned file is on `hub`.
    pub(super) fn address(&self, hub: &str) -> String {
        format!("{}/{}/resolve/{}/{}", hub.trim_end_matches('/'), self.repository, self.revision, self.path)
    }
}
