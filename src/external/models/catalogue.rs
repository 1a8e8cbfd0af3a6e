//! The models that the program knows, each pinned to one published file.

#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// As `--model` takes it.
    pub name: &'static str,
    pub purpose: &'static str,
    pub licence: &'static str,
    /// How to manage without it.
    pub(super) way_round: &'static str,
    /// The file's name in a folder of models.
    pub file: &'static str,
    pub bytes: u64,
    pub(super) sha256: &'static str,
    repository: &'static str,
    revision: &'static str,
    path: &'static str,
}

const PLAIN_BACKDROP: &str = "A plain backdrop needs no model: select it with --in color:COLOR,15 and crop it with \
                              --trim (image read product-shots).";

pub const U2NETP: Model = Model {
    name: "u2netp",
    way_round: PLAIN_BACKDROP,
    purpose: "subject and background",
    licence: "Apache-2.0",
    file: "u2netp.onnx",
    bytes: 4_574_861,
    sha256: "309c8469258dda742793dce0ebea8e6dd393174f89934733ecc8b14c76f4ddd8",
    repository: "BritishWerewolf/U-2-Netp",
    revision: "7112208dbac3a3642496c8d54e2f0f9bb3dc1dc8",
    path: "onnx/model.onnx",
};

pub const MODNET: Model = Model {
    name: "modnet",
    way_round: PLAIN_BACKDROP,
    purpose: "portrait cut-outs",
    licence: "Apache-2.0",
    file: "modnet.onnx",
    bytes: 25_888_640,
    sha256: "07c308cf0fc7e6e8b2065a12ed7fc07e1de8febb7dc7839d7b7f15dd66584df9",
    repository: "Xenova/modnet",
    revision: "fa2fa546052fba4c08921230a26cc69a333fca12",
    path: "onnx/model.onnx",
};

pub const YUNET: Model = Model {
    name: "yunet",
    way_round: "With no model, name each face yourself as ellipse:WxH+X+Y.",
    purpose: "faces",
    licence: "MIT",
    file: "face_detection_yunet_2023mar.onnx",
    bytes: 232_589,
    sha256: "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    repository: "opencv/face_detection_yunet",
    revision: "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    path: "face_detection_yunet_2023mar.onnx",
};

impl Model {
    pub const ALL: [&Self; 3] = [&U2NETP, &MODNET, &YUNET];

    /// Where the pinned file is on `hub`.
    pub(super) fn address(&self, hub: &str) -> String {
        format!("{}/{}/resolve/{}/{}", hub.trim_end_matches('/'), self.repository, self.revision, self.path)
    }
}
