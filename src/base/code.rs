//! The stable names of errors, warnings and notes. Programs match on them, so a released one never changes.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The process's exit status when a command does not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Failed = 1,
    Usage = 2,
    NeedsConsent = 3,
    RuleBroken = 4,
}

/// What kind of error it is. It prints as it is spelt in JSON, such as `NO_SESSION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(with = "String", inline)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Code {
    AiBadReply,
    AiForbidden,
    AiNoImage,
    AiRedirected,
    AiRefused,
    AiRejected,
    AiReplyTooLarge,
    AiTimeout,
    AiUnavailable,
    AiUnknownModel,
    AiUnreachable,
    AmbiguousName,
    BadApiKey,
    BatchFailed,
    Cancelled,
    CannotRevise,
    CheckFailed,
    ConfirmationRequired,
    DecoderMissing,
    DiskFull,
    EmptyRegion,

    #[cfg_attr(feature = "models", allow(dead_code, reason = "only a build without models gives it"))]
    FeatureMissing,
    FileNotFound,
    FrameDamaged,
    ImagemagickFailed,
    ImagemagickMissing,
    Internal,
    InvalidRecipe,
    InvalidValue,
    IoError,
    LimitExceeded,
    MaxBytesExceeded,
    McpFailed,
    ModelDamaged,
    ModelMissing,
    NameCollision,
    NetworkError,
    NewerFormat,
    NothingToRedo,
    NothingToUndo,
    NotAllowed,
    NotAFile,
    NotBuiltIn,
    NotReplayable,
    NoApiKey,
    NoDataFolder,
    NoFaces,
    NoInputs,
    NoOverlap,
    NoSession,
    NoSteps,
    NoSuchStep,
    OutsideRoot,
    PermissionDenied,
    QuotaExceeded,
    RawRefused,
    SessionDamaged,
    SizeMismatch,
    UnknownCommand,
    UnknownGuide,
    UnknownOption,
    UnknownTopic,
    UnreadableFont,
    UnreadableImage,
    Usage,
    WouldLoseContent,
}

impl Code {
    pub(crate) fn status(self) -> Status {
        match self {
            Self::CannotRevise
            | Self::InvalidRecipe
            | Self::InvalidValue
            | Self::NameCollision
            | Self::NotAllowed
            | Self::NoSuchStep
            | Self::OutsideRoot
            | Self::RawRefused
            | Self::UnknownCommand
            | Self::UnknownGuide
            | Self::UnknownOption
            | Self::UnknownTopic
            | Self::Usage => Status::Usage,
            Self::ConfirmationRequired => Status::NeedsConsent,
            Self::CheckFailed => Status::RuleBroken,
            _ => Status::Failed,
        }
    }
}

/// What a warning or a note is about. It prints as it is spelt in JSON, such as `CLIPPED_HIGHLIGHTS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(with = "String", inline)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum NoticeCode {
    AiChanged,
    AlphaFilled,
    AlphaFlattened,
    AlphaHardened,
    AlphaKept,
    AlreadyLevel,
    AlreadyNeutral,
    AlreadyOptimal,
    Animation,
    AnimationDropped,
    AtOriginal,
    BalanceAssumed,
    BandTooNarrow,
    BlownSpot,
    CanvasGrew,
    ChannelsDropped,
    ClippedChannels,
    ClippedHighlights,
    ClippedShadows,
    ColoursReduced,
    ContentCredentialsDropped,
    ConvertedToSrgb,
    CornersSorted,
    CroppedToFill,
    Damaged,
    DataFolderUnwritable,
    DelayRaised,
    DepthReduced,
    DetailLost,
    Distorted,
    DoneOffline,
    Drawn,
    Enlarged,
    FacesCut,
    FacesFound,
    FewerChanges,
    FilesPassedOver,
    FileCopied,
    FileGrew,
    FittedInside,
    FloatConverted,
    FoldersPassedOver,
    FolderCreated,
    FormatAssumed,
    FramesDropped,
    FrameChanged,
    Generated,
    IconNotSquare,
    IconSizes,
    ImagemagickChanged,
    ImagemagickVersion,
    ImagemagickWarning,
    JpegDataKept,
    Keyed,
    LocationKept,
    LocationRemoved,
    LongPicture,
    LookalikeName,
    LowContrast,
    MaskScaled,
    Matched,
    MatchEased,
    MetadataDropped,
    MissingGlyphs,
    ModelDownloaded,
    ModelSkipped,
    NeedsConsent,
    NoPageFound,
    NonSquarePixels,
    NotDrawn,
    NothingDrawn,
    NothingHidden,
    NothingToCorrect,
    NothingToHealFrom,
    NothingToTrim,
    NotAPage,
    NoBackdrop,
    NoChange,
    NoFaces,
    NoText,
    NoTiltFound,
    OptionIgnored,
    OriginalKept,
    OutsidePicture,
    OverlayCut,
    OverlayPlaced,
    PageCutOff,
    PageFillsPicture,
    Pages,
    PaidSteps,
    PaletteLost,
    PixelCoordinates,
    ProfileAssumed,
    PlaceTagsDropped,
    QualityChosen,
    PossibleCast,
    ProfileIgnored,
    PrintsPassedOver,
    PupilsFound,
    QualityLowered,
    RawDeveloped,
    Rebuilt,
    RecipeFirst,
    RecordKept,
    RedoDropped,
    ReducedToFit,
    RenderIgnored,
    RegionPlaced,
    ReplayChanged,
    ReplyReshaped,
    ReplyReused,
    ResizedForApi,
    Resolved,
    Respelled,
    Resumed,
    RimRemoved,
    Rotated,
    SaveNotRecorded,
    SaveSetting,
    SensitiveFound,
    SessionChosen,
    SessionKept,
    SessionOverridden,
    SessionRepaired,
    SessionReplaced,
    SeveralFound,
    ShowsOriginal,
    SignedConverted,
    SizeMismatch,
    SkinSpared,
    StillSoft,
    StillTransparent,
    Straightened,
    StrayParts,
    SubjectUnclear,
    SvgLinkSkipped,
    TargetMet,
    TargetOutOfReach,
    TermEmpty,
    TextFits,
    TextOverflows,
    TextUnclear,
    TextureLost,
    Truncated,
    WrongChannel,
    ZoomReduced,
    /// A warning that a newer release stored.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for NoticeCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
