//! One web page that holds a session's history: it needs no other file and fetches nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// One state of the picture.
pub struct Stage {
    pub title: String,
    pub operations: String,
    pub stats: String,
    pub jpeg: Vec<u8>,
}

/// The page for `stages`, the original first. Each later one has a slider against the one before.
pub fn render(name: &str, stages: &[Stage]) -> String {
    let name = escaped(name);
    let sections: String = stages.iter().enumerate().map(|(index, stage)| section(index, stage)).collect();
    let overall = match stages {
        [_, _, .., last] => {
            format!("<section><h2>Before and after</h2>{}</section>\n", slider(0, &picture(None, last)))
        }
        _ => String::new(),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{name}: history</title>\n<style>\n{}</style></head>\n<body><h1>{name}</h1>\n\
         <p class=\"warning\">This page shows the original, with anything that was later cropped or hidden.</p>\n\
         {overall}{sections}<script>\n{}</script></body></html>\n",
        include_str!("page.css"),
        include_str!("page.js"),
    )
}

fn section(index: usize, stage: &Stage) -> String {
    let picture = picture(Some(index), stage);
    let figure = index.checked_sub(1).map_or(picture.clone(), |before| slider(before, &picture));
    let [title, operations, stats] =
        [&stage.title, &stage.operations, &stage.stats].map(|text| escaped(text));
    format!("<section><h2>{title} <code>{operations}</code></h2><p>{stats}</p>{figure}</section>\n")
}

fn picture(index: Option<usize>, stage: &Stage) -> String {
    let id = index.map_or(String::new(), |index| format!(" id=\"stage-{index}\""));
    let title = escaped(&stage.title);
    let data = STANDARD.encode(&stage.jpeg);
    format!("<img{id} alt=\"{title}\" src=\"data:image/jpeg;base64,{data}\">")
}

/// The script adds the picture of stage `before`, so that the file holds it only once.
fn slider(before: usize, after: &str) -> String {
    format!(
        "<figure data-before=\"stage-{before}\">{after}<input type=\"range\" min=\"0\" max=\"100\" value=\"50\" \
         aria-label=\"Before on the left, after on the right\"></figure>"
    )
}

/// `text`, safe both between tags and in a quoted attribute.
fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(text.into(), |text: String, (mark, entity)| text.replace(mark, entity))
}
