//! Works out each element's style, for CSS that the renderer lacks: variables, `:root`, `@media`, newer
//! colours and transforms with units. The document is written again with every style inline.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use resvg::usvg::Error;
use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, Selector};

use super::css::{self, Declaration, ROOT_ATTRIBUTE, Rule};
use super::unsupported;
use super::values::{self, Variables};
use crate::base::limits;
use crate::codecs::read::vector::Omissions;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const XML: &str = "http://www.w3.org/XML/1998/namespace";
/// How long a chain of `<use>` is followed to hand variables down.
const MAX_USE_DEPTH: u32 = 8;

/// The document with its styles inline; none if the renderer reads it rightly as it is.
pub fn inline_styles(
    document: &Document,
    max_depth: u32,
    omissions: &Omissions,
) -> Result<Option<String>, Error> {
    let mut rules = Vec::new();
    for sheet in document.descendants().filter(|node| node.has_tag_name("style")) {
        let text: String = sheet.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        css::read_rules(&css::without_comments(&text), 0, &mut rules, omissions);
    }
    if document.root().children().any(|node| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet")) {
        omissions.add("a style sheet outside the file");
    }
    let mut selectors: Vec<_> =
        rules.iter().filter_map(|rule| Some((selector(rule, omissions)?, rule))).collect();
    selectors.sort_by_key(|(selector, _)| selector.specificity());
    let all: Vec<_> = document.descendants().collect();
    let ids = all.into_iter().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut inliner = Inliner {
        selectors,
        ids,
        omissions,
        max_depth,
        text: String::new(),
        held_bytes: 0,
        is_needed: false,
        in_instance: false,
        instances: Vec::new(),
        root_variables: Variables::default(),
    };
    inliner.element(document.root_element(), &Variables::default(), Place::default())?;
    Ok(inliner.is_needed.then_some(inliner.text))
}

fn selector<'a>(rule: &'a Rule, omissions: &Omissions) -> Option<Selector<'a>> {
    let selector = Selector::parse(&rule.selector);
    let is_interactive =
        [":hover", ":focus", ":active", ":target", "::"].iter().any(|state| rule.selector.contains(state));
    if selector.is_none() && !is_interactive {
        omissions.add(format!("the CSS selector {}", rule.selector));
    }
    selector
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: u32,
    /// How many `<use>` elements lead here; none for the document's own elements.
    use_depth: u32,
    /// The element is the top of this copy.
    instance: Option<usize>,
}

/// A copy of what a `<use>` shows, since that takes its variables from the `<use>`.
#[derive(Clone)]
struct Instance<'a> {
    target: Node<'a, 'a>,
    variables: Variables,
    use_depth: u32,
}

struct Inliner<'a> {
    /// The least specific first.
    selectors: Vec<(Selector<'a>, &'a Rule)>,
    ids: HashMap<&'a str, Node<'a, 'a>>,
    omissions: &'a Omissions,
    max_depth: u32,
    text: String,
    /// Of variables that are in use, and of what they have added to values.
    held_bytes: usize,
    is_needed: bool,
    /// The document's own elements are written, and copies follow.
    in_instance: bool,
    instances: Vec<Instance<'a>>,
    root_variables: Variables,
}

impl<'a> Inliner<'a> {
    fn element(&mut self, node: Node<'a, 'a>, inherited: &Variables, place: Place) -> Result<(), Error> {
        if place.depth > self.max_depth || self.is_too_large() {
            return Err(Error::ElementsLimitReached);
        }
        let name = node.tag_name().name();
        if !matches!(node.tag_name().namespace(), None | Some(SVG)) || matches!(name, "style" | "metadata") {
            return Ok(());
        }
        unsupported::element(node).into_iter().for_each(|what| self.omissions.add(what));
        let inline = css::declarations(&css::without_comments(node.attribute("style").unwrap_or_default()));
        let mut declarations = self.matching(node);
        declarations.extend(&inline);
        declarations.sort_by_key(|declaration| declaration.important);
        let variables = inherited.with(&declarations).ok_or(Error::ElementsLimitReached)?;
        let own_bytes = variables.bytes_beside(inherited);
        self.held_bytes += own_bytes;

        let _ = write!(self.text, "<{name}");
        if place.depth == 0 {
            self.root_variables = variables.clone();
            let _ = write!(self.text, r#" xmlns="{SVG}" xmlns:xlink="{XLINK}""#);
        }
        self.attributes(node, &variables, place);
        self.style(node, &declarations, &variables);
        if self.is_too_large() {
            return Err(Error::ElementsLimitReached);
        }
        self.text.push('>');
        let inside = Place { depth: place.depth + 1, instance: None, ..place };
        for child in node.children() {
            match child.text().filter(|_| child.is_text()) {
                Some(text) => escape(text, &mut self.text),
                None if child.is_element() => self.element(child, &variables, inside)?,
                None => {}
            }
        }
        if place.depth == 0 {
            self.write_instances()?;
        }
        let _ = write!(self.text, "</{name}>");
        self.held_bytes -= own_bytes;
        Ok(())
    }

    /// Inlining repeats each rule for every element that it matches, and each variable wherever it is used.
    fn is_too_large(&self) -> bool {
        self.text.len() as u64 > 2 * limits::SVG_BYTES || self.held_bytes > limits::SVG_VARIABLE_BYTES
    }

    /// The declarations of the rules that match, the weakest first.
    fn matching(&mut self, node: Node) -> Vec<&'a Declaration> {
        let mut lists = Vec::new();
        let mut seen = HashSet::new();
        for &(_, rule) in self.selectors.iter().rev().filter(|(selector, _)| selector.matches(&Element(node)))
        {
            self.is_needed |= rule.is_hidden;
            // Where several selectors of one rule match, only the strongest counts.
            lists.extend(seen.insert(rule.declarations.as_ptr()).then_some(&*rule.declarations));
        }
        lists.into_iter().rev().flatten().collect()
    }

    fn attributes(&mut self, node: Node<'a, 'a>, variables: &Variables, place: Place) {
        if let Some(number) = place.instance {
            self.attribute("", "id", &instance_id(number));
        }
        for attribute in node.attributes() {
            let prefix = match attribute.namespace() {
                None => "",
                Some(XLINK) => "xlink:",
                Some(XML) => "xml:",
                Some(_) => continue,
            };
            let value = match attribute.name() {
                "style" | "class" => None,
                "id" if place.use_depth > 0 => None,
                "href" if node.has_tag_name("use") => Some(self.link(attribute.value(), variables, place)),
                name if name == "href" || name == "id" || name.starts_with("data-") => {
                    Some(attribute.value().into())
                }
                name => self.computed(node, name, attribute.value(), variables, false),
            };
            value.into_iter().for_each(|value| self.attribute(prefix, attribute.name(), &value));
        }
    }

    fn style(&mut self, node: Node, declarations: &[&Declaration], variables: &Variables) {
        let mut style = String::new();
        for Declaration { name, value, .. } in declarations {
            if name.starts_with("--") {
                // The renderer stops reading a list of declarations at one of these.
                self.is_needed = true;
                continue;
            }
            let is_plain_background = name == "background" && csscolorparser::parse(value).is_ok();
            self.is_needed |= is_plain_background;
            let name = if is_plain_background { "background-color" } else { name };
            let declaration =
                self.computed(node, name, value, variables, true).map(|value| format!("{name}:{value};"));
            style.extend(
                declaration.filter(|text| DeclarationTokenizer::from(text.as_str()).next().is_some()),
            );
        }
        if !style.is_empty() {
            self.attribute("", "style", &style);
        }
    }

    /// The value to hand to the renderer; none, with an omission, if there is none.
    fn computed(
        &mut self,
        node: Node,
        name: &str,
        value: &str,
        variables: &Variables,
        is_css: bool,
    ) -> Option<String> {
        if self.is_too_large() {
            return None;
        }
        let computed = variables.compute(name, value).and_then(|value| {
            if is_css && name == "transform" { values::transform(&value) } else { Ok(value) }
        });
        // A template may get its variables from the `<use>` that shows it.
        let is_template = || !self.in_instance && node.ancestors().any(|outer| outer.has_tag_name("symbol"));
        let computed = computed
            .map_err(|what| {
                if !is_template() {
                    self.omissions.add(what)
                }
            })
            .ok()?;
        self.is_needed |= computed != value;
        self.held_bytes += computed.len().saturating_sub(value.len());
        unsupported::property(node, name, computed.trim(), is_css)
            .into_iter()
            .for_each(|what| self.omissions.add(what));
        Some(computed)
    }

    /// Where a `<use>` must point: at a copy of its target, if it has variables of its own to hand down.
    fn link(&mut self, link: &str, variables: &Variables, place: Place) -> String {
        let target = link.trim().strip_prefix('#').and_then(|id| self.ids.get(id));
        match target {
            Some(&target) if place.use_depth < MAX_USE_DEPTH && !variables.is_same(&self.root_variables) => {
                let last = self.instances.last().map_or(&self.root_variables, |last| &last.variables);
                self.held_bytes += variables.bytes_beside(last);
                self.instances.push(Instance {
                    target,
                    variables: variables.clone(),
                    use_depth: place.use_depth + 1,
                });
                format!("#{}", instance_id(self.instances.len() - 1))
            }
            _ => link.into(),
        }
    }

    fn write_instances(&mut self) -> Result<(), Error> {
        self.text.push_str("<defs>");
        self.in_instance = true;
        let mut number = 0;
        // Writing one may add more.
        while let Some(Instance { target, variables, use_depth }) = self.instances.get(number).cloned() {
            self.element(target, &variables, Place { depth: 2, use_depth, instance: Some(number) })?;
            number += 1;
        }
        self.text.push_str("</defs>");
        Ok(())
    }

    fn attribute(&mut self, prefix: &str, name: &str, value: &str) {
        let _ = write!(self.text, r#" {prefix}{name}=""#);
        escape(value, &mut self.text);
        self.text.push('"');
    }
}

fn instance_id(number: usize) -> String {
    format!("use-instance-{number}")
}

fn escape(text: &str, escaped: &mut String) {
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ => escaped.push(letter),
        }
    }
}

struct Element<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match name {
            ROOT_ATTRIBUTE => self.0.parent_element().is_none(),
            _ => self.0.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
