//! How long a stream is once it is unpacked. The renderer has no way to stop at a limit, so this counts first.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::Stream;

use crate::codecs::read::tiff::{lzw, unpack_runs};

/// No byte of deflated data stands for more bytes than this.
const DEFLATE_RATIO: u64 = 1032;

/// The length after the last of its general filters, or some length over `most` if any of them passes that.
pub fn length(stream: &Stream, most: u64) -> u64 {
    let filters = stream.filters();
    let enough = most as usize + 1;
    let mut data = stream.raw_data();
    for (index, filter) in filters.iter().enumerate() {
        data = Cow::Owned(match filter {
            Filter::FlateDecode if index + 1 == filters.len() => return inflated_length(&data, most),
            Filter::FlateDecode => {
                let mut inflated = Vec::new();
                // What came out before an error counts.
                let _ = inflater(&data, most).read_to_end(&mut inflated);
                inflated
            }
            Filter::LzwDecode => lzw(&data, enough),
            Filter::RunLengthDecode => unpack_runs(&data, enough),
            Filter::AsciiHexDecode => from_hex(&data),
            Filter::Ascii85Decode => from_base_85(&data),
            Filter::Crypt => continue,
            _ => break,
        });
        if data.len() >= enough {
            break;
        }
    }
    data.len() as u64
}

/// Whether [`length`] is over `most`, which for most streams is plain without unpacking them.
pub fn exceeds(stream: &Stream, most: u64) -> bool {
    let is_short = stream.filters()[..] == [Filter::FlateDecode]
        && stream.raw_data().len() as u64 <= most / DEFLATE_RATIO;
    !is_short && length(stream, most) > most
}

/// Counted without keeping the bytes, and only to just past `most`.
pub fn inflated_length(data: &[u8], most: u64) -> u64 {
    let mut inflater = inflater(data, most);
    let _ = io::copy(&mut inflater, &mut io::sink());
    most + 1 - inflater.limit()
}

/// The renderer takes deflated data with zlib's header or without.
fn inflater(data: &[u8], most: u64) -> io::Take<DeflateDecoder<&[u8]>> {
    let body = match *data {
        [method, flags, ref body @ ..]
            if method & 15 == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 =>
        {
            body
        }
        _ => data,
    };
    DeflateDecoder::new(body).take(most + 1)
}

fn from_hex(text: &[u8]) -> Vec<u8> {
    let digits: Vec<u8> =
        text.iter().filter_map(|&digit| Some(char::from(digit).to_digit(16)? as u8)).collect();
    digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
}

/// Up to three bytes at the end are left out.
fn from_base_85(text: &[u8]) -> Vec<u8> {
    let digits = text.iter().take_while(|&&digit| digit != b'~').flat_map(|&digit| match digit {
        b'z' => std::iter::repeat_n(0, 5),
        b'!'..=b'u' => std::iter::repeat_n(digit - b'!', 1),
        _ => std::iter::repeat_n(0, 0),
    });
    let number =
        |group: &[u8; 5]| group.iter().fold(0, |number, &digit| number * 85 + u64::from(digit)) as u32;
    digits.collect::<Vec<u8>>().as_chunks().0.iter().flat_map(|group| number(group).to_be_bytes()).collect()
}
