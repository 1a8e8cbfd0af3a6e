//! The elements and properties that a browser or an editor shows and the renderer passes over in silence.

use resvg::usvg::roxmltree::Node;

const LINKING_PROPERTIES: [&str; 8] =
    ["fill", "stroke", "filter", "mask", "clip-path", "marker-start", "marker-mid", "marker-end"];

pub fn element(node: Node) -> Option<String> {
    let has_fallback = node.parent().is_some_and(|parent| parent.has_tag_name("switch"))
        && node.next_sibling_element().is_some();
    let has_text = || {
        node.descendants()
            .filter(Node::is_text)
            .any(|text| text.text().is_some_and(|text| !text.trim().is_empty()))
    };
    let links_out =
        || node.attributes().any(|link| link.name() == "href" && !link.value().trim().starts_with('#'));
    let name = node.tag_name().name();
    let what = match name {
        _ if has_fallback => return None,
        "script" => "scripts",
        "animate" | "animateTransform" | "animateMotion" | "animateColor" | "set" => {
            return Some("animation".into());
        }
        "foreignObject" if node.has_children() => "HTML content",
        "flowRoot" if has_text() => "flowed text",
        "meshgradient" | "meshGradient" | "mesh" => "mesh gradients",
        "hatch" | "solidcolor" | "solidColor" => "SVG 2 paints",
        "video" | "iframe" | "canvas" => "embedded media",
        "use" if links_out() => "parts of other files",
        _ => return None,
    };
    Some(format!("{what} (<{name}>)"))
}

/// `is_css` tells a declaration from an attribute of the same name.
pub fn property(node: Node, name: &str, value: &str, is_css: bool) -> Option<String> {
    let is_root = node.parent_element().is_none();
    let target = value.strip_prefix("url(").map(|link| link.trim_start_matches([' ', '"', '\'']));
    let is_ignored = match name {
        _ if matches!(value, "none" | "auto" | "initial" | "inherit" | "unset") => false,
        "animation" | "animation-name" => return Some("animation".into()),
        _ if LINKING_PROPERTIES.contains(&name) && target.is_some_and(|link| !link.starts_with('#')) => {
            return Some(format!("a {name} from another file"));
        }
        "vector-effect" => true,
        "transform-box" => value != "view-box",
        "clip-path" => target.is_none(),
        "in" | "in2" => matches!(value, "BackgroundImage" | "BackgroundAlpha" | "FillPaint" | "StrokePaint"),
        "text-shadow" | "text-transform" | "rotate" | "scale" | "translate" | "offset-path" => is_css,
        "x" | "y" | "cx" | "cy" | "r" | "rx" | "ry" | "d" if is_css => true,
        "width" | "height" if is_css => matches!(node.tag_name().name(), "rect" | "image"),
        "background" | "background-image" => is_root && is_css,
        _ => !is_root && value.contains("calc("),
    };
    is_ignored.then(|| format!("{name}: {value}"))
}
