//! Looks for what a picture holds, where finding nothing is no error.

use crate::base::code::{Code, NoticeCode};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::pixels::Source;
use crate::region::expression::Region;
use crate::region::selection::Selection;
use crate::region::stored::Stored;

/// Flat art with more shapes than this may be mostly lettering.
const FEW_SHAPES: usize = 40;
/// More than this, with no lettering, are the specks of a photo on a plain backdrop.
const MANY_SHAPES: usize = 500;

pub struct Found {
    pub region: Region,
    pub selection: Selection,
}

/// None if `region` selects nothing. A note then says why, where there is more to say.
pub fn find(region: Region, picture: &Source, context: &OpContext) -> Result<Option<Found>> {
    match region.select(&mut Stored::default(), picture, context) {
        Err(error) if error.code == Code::EmptyRegion => {
            context.notify(Notice::note(NoticeCode::TermEmpty, error.message));
            Ok(None)
        }
        selection => Ok(selection?.map(|selection| Found { region, selection })),
    }
}

/// The faces, the text and the subject of a photo, or the text and the shapes of flat art.
pub fn survey(picture: &Source, context: &OpContext) -> Result<Vec<Found>> {
    let look_for = |name: &str| match find(name.parse()?, picture, &context.quiet()) {
        Err(error) if matches!(error.code, Code::ModelMissing | Code::FeatureMissing) => {
            context.notify(Notice::warning(
                NoticeCode::ModelSkipped,
                format!("Did not look for {name}. {}", error.message),
            ));
            Ok(None)
        }
        found => found,
    };
    let shapes = look_for("shapes")?;
    let has_at_most =
        |most: usize| shapes.as_ref().is_some_and(|shapes| shapes.selection.things().len() <= most);
    let is_simple = has_at_most(FEW_SHAPES);
    let is_hard =
        |shapes: &Found| shapes.selection.mask.weights.iter().all(|weight| [0, u8::MAX].contains(weight));
    if is_simple && shapes.as_ref().is_some_and(is_hard) {
        return Ok(shapes.into_iter().collect());
    }
    let text = look_for("text")?;
    let lists_shapes = is_simple || (text.is_none() && has_at_most(MANY_SHAPES));
    let faces = if is_simple { None } else { look_for("faces")? };
    let is_photo = shapes.is_none() || !(lists_shapes || text.is_some());
    let subject = if is_photo { look_for("subject")? } else { None };
    Ok([faces, text, subject, shapes.filter(|_| lists_shapes)].into_iter().flatten().collect())
}
