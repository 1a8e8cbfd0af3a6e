//! The kinds of argument that an operator can take.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number, a geometry, a kernel or a keyword, none of which is ever opened as a file.
    Plain,
    /// The same, but it may begin with a minus and a letter.
    Formula,
    /// ImageMagick opens a colour that it does not know as a picture.
    Colour,
    /// Two colours, or one.
    Colours,
    /// Coordinates, each with a colour.
    Points,
    Text,
    Font,
    Drawing,
    /// What follows `-define`.
    Key,
    /// What follows `-set`.
    Property,
}
