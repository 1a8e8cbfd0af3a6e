//! An XMP packet as properties with places in its text, and edits to that text.

use std::cmp::Reverse;
use std::ops::Range;

use roxmltree::{Document, Node};

use crate::codecs::xml;

const OPENING: &str = "<?xpacket begin=\"\u{feff}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n";
const CLOSING: &str = "\n<?xpacket end=\"w\"?>";
pub const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

/// A part of the packet's text, and what takes its place.
pub type Splice = (Range<usize>, String);

/// XMP writes a property either as an element or as an attribute.
pub struct Property<'a> {
    pub schema: &'a str,
    pub name: &'a str,
    pub value: &'a str,
    /// None for an attribute.
    pub element: Option<Node<'a, 'a>>,
    pub whole: Range<usize>,
    /// Where its text is, if it is a simple value.
    text: Option<Range<usize>>,
}

impl<'a> Property<'a> {
    pub fn removal(&self) -> Splice {
        (self.whole.clone(), String::new())
    }

    /// A property that has no simple value to replace is removed.
    pub fn replacement(&self, value: impl ToString) -> Splice {
        self.text.clone().map_or_else(|| self.removal(), |text| (text, value.to_string()))
    }

    pub fn number(&self) -> Option<f64> {
        self.value.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Its text, or that of each item if it is a list.
    pub fn texts(&self) -> Vec<String> {
        let inside = self.element.iter().flat_map(Node::descendants).filter(Node::is_text);
        let texts = inside.filter_map(|node| node.text()).chain(self.element.is_none().then_some(self.value));
        texts.map(str::trim).filter(|text| !text.is_empty()).map(String::from).collect()
    }

    /// The first member of this structure that has `name`, at any depth.
    pub fn member(&self, name: &str) -> Option<Property<'a>> {
        properties(self.element?).find(|member| member.name == name)
    }
}

/// Every property in and under `node`.
pub fn properties<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Property<'a>> {
    node.descendants().filter(Node::is_element).flat_map(|node| {
        let element = Property {
            schema: node.tag_name().namespace().unwrap_or_default(),
            name: node.tag_name().name(),
            value: node.text().unwrap_or_default(),
            element: Some(node),
            whole: node.range(),
            text: node.first_child().filter(|only| only.is_text() && !only.has_siblings()).map(|t| t.range()),
        };
        std::iter::once(element).chain(node.attributes().map(|attribute| Property {
            schema: attribute.namespace().unwrap_or_default(),
            name: attribute.name(),
            value: attribute.value(),
            element: None,
            whole: attribute.range(),
            text: Some(attribute.range_value()),
        }))
    })
}

/// The packet as a document, without the padding and stray bytes that follow many.
pub fn parse(packet: &[u8]) -> Option<Document<'_>> {
    let (start, end) = (memchr::memchr(b'<', packet)?, memchr::memrchr(b'>', packet)?);
    let text = str::from_utf8(packet.get(start..=end)?).ok()?;
    Document::parse(Some(text).filter(|text| is_manageable(text))?).ok()
}

/// Whether the parser can read `text` on an ordinary stack, and in a time that follows its length. It recurses
/// into each element, and compares each attribute with the others and with every namespace in force.
fn is_manageable(mut text: &str) -> bool {
    const DEEPEST: usize = 100;
    // Enough for one element with 2,000 attributes, where Lightroom writes a few hundred.
    let allowed_comparisons = 4_000_000 + 8 * text.len() as u64;
    let mut comparisons = 0;
    // For each open element, the namespaces in force.
    let mut scopes: Vec<u64> = Vec::new();
    while let Some((_, tag)) = text.split_once('<').filter(|_| scopes.len() <= DEEPEST) {
        let mut asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter();
        if let Some((inside, closing)) =
            asides.find_map(|(open, close)| Some((tag.strip_prefix(open)?, close)))
        {
            text = inside.split_once(closing).map_or("", |(_, rest)| rest);
            continue;
        }
        let end = xml::find_unquoted(tag.as_bytes(), b">");
        let inside;
        (inside, text) = tag.split_at(end.unwrap_or(tag.len()));
        if inside.starts_with('/') {
            scopes.pop();
            continue;
        }
        let attributes = (inside.matches(['"', '\'']).count() / 2) as u64;
        let namespaces = scopes.last().unwrap_or(&0) + inside.matches("xmlns").count() as u64;
        comparisons += attributes * attributes + (1 + attributes) * namespaces;
        scopes.extend((!inside.ends_with('/')).then_some(namespaces));
    }
    scopes.len() <= DEEPEST && comparisons <= allowed_comparisons
}

/// The packet without its longest properties, which are edit histories far more often than credits.
pub fn shorten(text: &str, limit: usize) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let subjects = document.descendants().filter(|node| node.has_tag_name((RDF, "RDF")));
    let subjects = subjects.take(1).flat_map(|all| all.children());
    let mut spans: Vec<_> = subjects
        .flat_map(|subject| {
            let elements = subject.children().filter(Node::is_element).map(|node| node.range());
            elements.chain(subject.attributes().map(|attribute| attribute.range()))
        })
        .collect();
    spans.sort_by_key(|span| Reverse(span.len()));
    let mut length = text.len();
    let removals = spans.into_iter().take_while(|span| {
        let too_long = length > limit;
        length -= span.len();
        too_long
    });
    let text = apply(document.root_element(), removals.map(|span| (span, String::new())).collect());
    (text.len() <= limit).then_some(text)
}

/// A packet of `root` with the edits made. An edit inside a removed part has nothing left to do.
pub fn apply(root: Node, mut edits: Vec<Splice>) -> String {
    let source = root.document().input_text();
    let mut done = root.range().start;
    edits.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let mut text = String::from(OPENING);
    for (span, replacement) in edits {
        if let Some(kept) = source.get(done..span.start) {
            text.extend([kept, &replacement]);
            done = span.end;
        }
    }
    text + source.get(done..root.range().end).unwrap_or_default() + CLOSING
}
