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

/// The shapes of flat art, or else the faces, the text and the subject.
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
    if shapes.as_ref().is_some_and(|shapes| shapes.selection.things().len() <= FEW_SHAPES) {
        return Ok(shapes.into_iter().collect());
    }
    let mut found: Vec<Found> = [look_for("faces")?, look_for("text")?].into_iter().flatten().collect();
    match shapes {
        None => found.extend(look_for("subject")?),
        Some(_) if found.is_empty() => found.extend(shapes),
        Some(_) => {}
    }
    Ok(found)
}
