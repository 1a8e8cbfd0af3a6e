//! OpenAI's image API, which other servers offer too.

use reqwest::Url;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Map, Value};

use super::{Aspect, Order, ProviderInfo, Service};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::external::http::Redirects;

pub const INFO: ProviderInfo = ProviderInfo {
    title: "OpenAI",
    key_variables: &["OPENAI_API_KEY"],
    account_variables: &[("OPENAI_ORG_ID", "openai-organization"), ("OPENAI_PROJECT_ID", "openai-project")],
    key_page: "https://platform.openai.com/api-keys",
    base_variable: "OPENAI_BASE_URL",
    base: "https://api.openai.com/v1",
    model: "gpt-image-2.6-flare",
    not_found_hint: "Name a current model with --model, and check OPENAI_BASE_URL.",
};

const WIDEST: f64 = 3.0;
/// The sizes that every compatible server knows.
const USUAL_SIZES: [Aspect; 3] = [Aspect(1024, 1024), Aspect(1536, 1024), Aspect(1024, 1536)];
const USUAL_PIXELS: usize = 1536 * 1024;

pub fn paint(service: &Service, order: &Order<'_>) -> Result<Vec<u8>> {
    let mut fields = vec![("model", service.model.clone()), ("prompt", order.prompt.into())];
    fields.extend(size(order)?.map(|Aspect(width, height)| ("size", format!("{width}x{height}"))));
    if order.picture.is_some_and(|picture| picture.shape.alpha) {
        fields.push(("output_format", "png".into()));
    }
    let key = service.credential("Bearer ")?;
    let reply = service.ask(|client| {
        let post = |path| {
            let request = client.post(format!("{}/images/{path}", service.base));
            request.header("authorization", key.clone()).headers(service.account.clone())
        };
        if order.uploads().next().is_some() {
            return Ok(post("edits").multipart(form(&fields, order)?));
        }
        let body: Map<_, _> =
            fields.iter().map(|(name, value)| ((*name).into(), value.as_str().into())).collect();
        Ok(post("generations").header("content-type", "application/json").body(Value::from(body).to_string()))
    })?;
    let first = &reply["data"][0];
    match (first["b64_json"].as_str(), first["url"].as_str()) {
        (Some(picture), _) => service.unpack(picture),
        (None, Some(address)) => collect(service, address),
        (None, None) if reply["data"].is_array() => {
            Err(service.no_picture(first["revised_prompt"].as_str().unwrap_or_default()))
        }
        (None, None) => Err(service.malformed("it has no data")),
    }
}

fn form(fields: &[(&'static str, String)], order: &Order<'_>) -> Result<Form> {
    let mut form = fields.iter().fold(Form::new(), |form, (name, value)| form.text(*name, value.clone()));
    let field = if order.uploads().count() > 1 { "image[]" } else { "image" };
    for (index, upload) in order.uploads().enumerate() {
        let part =
            Part::bytes(upload.bytes.clone()).file_name(format!("{index}.{}", upload.format.extensions()[0]));
        form = form.part(field, part.mime_str(upload.media_type()).map_err(Error::internal)?);
    }
    Ok(form)
}

/// Fetches a picture that the reply only points to. The key stays behind.
fn collect(service: &Service, address: &str) -> Result<Vec<u8>> {
    if let Some((_, data)) = address.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return service.unpack(data);
    }
    let as_safe =
        |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && service.base.starts_with("http:"));
    let url = Url::parse(address).ok().filter(as_safe);
    let url = url.ok_or_else(|| service.malformed("its picture is not at a secure web address"))?;
    service.exchange(Redirects::Followed, |client| Ok(client.get(url.clone()))).map_err(|cause| {
        Error::new(
            Code::AiBadReply,
            format!("{service} made the picture, but fetching it failed ({}).", cause.code),
        )
        .hint(format!("It may still be at {}", service.sanitise(address)))
    })
}

fn size(order: &Order<'_>) -> Result<Option<Aspect>> {
    match (order.picture, order.aspect) {
        (Some(picture), _) => Ok(Some(allowed_size(picture.aspect(), picture.shape.pixels()))),
        (None, Some(aspect)) if !(1.0 / WIDEST..=WIDEST).contains(&aspect.ratio()) => {
            Err(Error::invalid(format!("OpenAI cannot make a picture of --aspect {aspect}."))
                .hint("Use a ratio from 1:3 to 3:1, and crop afterwards."))
        }
        (None, aspect) => Ok(aspect.map(|aspect| allowed_size(aspect, 0))),
    }
}

/// A size near `aspect` with about `pixels` or more: sides in sixteens, and no more than 3:1.
fn allowed_size(aspect: Aspect, pixels: usize) -> Aspect {
    let fits = |usual: &Aspect| usual.distance(aspect) < 0.005 && (usual.0 * usual.1) as usize >= pixels;
    USUAL_SIZES.into_iter().find(fits).unwrap_or_else(|| {
        let stretch = aspect.ratio().max(aspect.ratio().recip()).min(WIDEST);
        let sixteens = |length: f64| (length / 16.0).round() as u32 * 16;
        let short = sixteens((pixels.max(USUAL_PIXELS) as f64 / stretch).sqrt());
        let long = sixteens(f64::from(short) * stretch);
        if aspect.0 >= aspect.1 { Aspect(long, short) } else { Aspect(short, long) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_asked_for_is_one_that_the_service_takes() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let sent = Aspect(random.u32(1..=2048), random.u32(1..=2048));
            let size @ Aspect(width, height) = allowed_size(sent, (sent.0 * sent.1) as usize);
            let (long, short) = (width.max(height), width.min(height));
            assert!(long % 16 == 0 && short % 16 == 0 && long <= 3840 && long <= 3 * short, "{sent}: {size}");
            assert!((655_360..=8_294_400).contains(&(width * height)), "{sent}: {size}");
            assert!(size.distance(sent) < 0.01 || long == 3 * short, "{sent}: {size}");
        }
        assert_eq!(allowed_size(Aspect(2048, 1536), 2048 * 1536), Aspect(2048, 1536));
    }
}
