//! Codes strips of tokens on all cores, and joins them bit to bit into the one scan of a baseline file.

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;
use rayon::prelude::*;

use super::tokens::{SYMBOLS, Token, Tokens, first_symbol};
use crate::codecs::jpeg::header::Frame;
use crate::codecs::jpeg::huffman::{Class, Code, Table};
use crate::codecs::jpeg::quality::Steps;
use crate::codecs::jpeg::segments::{self, put};
use crate::pixels::simd::vectorised;

/// Adds the tables, the picture and the end to `file`. A component's `table` is a place in `steps`.
pub fn finish(
    mut file: Vec<u8>,
    frame: &Frame,
    steps: &[Steps],
    mut strips: Vec<Tokens>,
    optimise: bool,
) -> Vec<u8> {
    put_frame(&mut file, frame, steps, false);
    Tokens::link(&mut strips);
    let codes = put_tables(&mut file, frame, optimise.then(|| uses(&strips)).as_deref());
    let selectors = frame
        .components
        .iter()
        .enumerate()
        .flat_map(|(index, component)| [component.id, index.min(1) as u8 * 0x11]);
    put(
        &mut file,
        segments::SCAN,
        &[&[frame.components.len() as u8], &selectors.collect::<Vec<_>>(), &[0, 63, 0]],
    );
    put_joined(&mut file, strips.into_par_iter().map(|strip| code(&strip, &codes)).collect());
    file.extend([0xFF, segments::END]);
    file
}

pub fn put_frame(file: &mut Vec<u8>, frame: &Frame, steps: &[Steps], progressive: bool) {
    let wide = steps.as_flattened().iter().any(|&step| step > 255);
    for (number, steps) in (0..).zip(steps) {
        let values = ZIGZAG_ORDER
            .iter()
            .flat_map(|&place| steps[place].to_be_bytes().into_iter().skip((!wide).into()));
        put(file, segments::QUANT_TABLES, &[&[u8::from(wide) << 4 | number], &values.collect::<Vec<_>>()]);
    }
    let size = [frame.height, frame.width].map(|side| (side as u16).to_be_bytes());
    let components =
        frame.components.iter().flat_map(|it| [it.id, (it.across << 4 | it.down) as u8, it.table]);
    let marker = match wide {
        _ if progressive => segments::PROGRESSIVE,
        true => segments::EXTENDED,
        false => segments::BASELINE,
    };
    put(
        file,
        marker,
        &[&[8], size.as_flattened(), &[frame.components.len() as u8], &components.collect::<Vec<_>>()],
    );
}

/// How often each symbol is used.
fn uses(strips: &[Tokens]) -> Vec<u64> {
    // Neighbours are counted apart, so that one symbol twice in a row does not wait for itself.
    let count = |mut uses: Box<[[u64; SYMBOLS]; 2]>, strip: &Tokens| {
        let (pairs, last) = strip.pairs();
        for [first, second] in pairs {
            uses[0][first.symbol()] += 1;
            uses[1][second.symbol()] += 1;
        }
        last.inspect(|last| uses[0][last.symbol()] += 1);
        uses
    };
    let shares: Vec<_> = strips.par_iter().fold(|| Box::new([[0; SYMBOLS]; 2]), count).collect();
    (0..SYMBOLS).map(|symbol| shares.iter().map(|uses| uses[0][symbol] + uses[1][symbol]).sum()).collect()
}

/// Writes the Huffman tables. Returns each symbol's code, with room after it for its value's bits.
fn put_tables(file: &mut Vec<u8>, frame: &Frame, uses: Option<&[u64]>) -> [Code; SYMBOLS] {
    let mut codes = [Code::default(); SYMBOLS];
    let mut body = Vec::new();
    for number in 0..frame.components.len().min(2) as u8 {
        for class in [Class::Dc, Class::Ac] {
            let first = first_symbol(class, number.into());
            let table = uses
                .map_or_else(|| Table::standard(class, number), |uses| Table::fitted(&uses[first..][..256]));
            for (symbol, Code { bits, length }) in table.codes() {
                let size = u32::from(symbol % 16);
                codes[first + usize::from(symbol)] = Code { bits: bits << size, length: length + size };
            }
            body.extend(table.stated(class, number));
        }
    }
    put(file, segments::HUFFMAN_TABLES, &[&body]);
    codes
}

/// Whole bytes, and up to seven bits more.
struct Bits {
    bytes: Vec<u8>,
    rest: Code,
}

fn code(strip: &Tokens, codes: &[Code; SYMBOLS]) -> Bits {
    // A token takes at most 27 bits, so two always fit beside the bits left over. Each write is eight bytes wide.
    let mut bytes = vec![0; 4 * strip.count() + 8];
    let room = bytes.as_mut_slice();
    // There are no vectors in it, but processors with AVX2 also have BMI2's quicker shifts.
    let (done, pending, count) = vectorised(
        #[inline(always)]
        move || {
            let coded = |token: Token| {
                let Code { bits, length } = codes[token.symbol()];
                (u64::from(bits | token.bits()), length)
            };
            let (mut done, mut pending, mut count) = (0, 0_u64, 0_u32);
            let mut put = |(bits, length): (u64, u32)| {
                pending = pending << length | bits;
                count += length;
                room[done..done + 8].copy_from_slice(&(pending << (count.wrapping_neg() % 64)).to_be_bytes());
                done += count as usize / 8;
                count %= 8;
            };
            let (pairs, last) = strip.pairs();
            for [first, second] in pairs {
                let (first, second) = (coded(first), coded(second));
                put((first.0 << second.1 | second.0, first.1 + second.1));
            }
            last.map(coded).into_iter().for_each(put);
            (done, pending, count)
        },
    );
    Bits { bytes: bytes[..done].to_vec(), rest: Code { bits: pending as u32 % (1 << count), length: count } }
}

fn put_joined(file: &mut Vec<u8>, strips: Vec<Bits>) {
    let length: usize = strips.iter().map(|strip| strip.bytes.len() + 1).sum();
    file.reserve(length + length / 64);
    let mut carry = Code::default();
    let mut shifted = Vec::new();
    for Bits { bytes, rest } in strips {
        let shift = |before: u8, byte: u8| (u16::from_be_bytes([before, byte]) >> carry.length) as u8;
        shifted.clear();
        if let Some((&last, after)) = bytes.last().zip(bytes.get(1..)) {
            shifted.push(shift(carry.bits as u8, bytes[0]));
            shifted.extend(bytes.iter().zip(after).map(|(&before, &byte)| shift(before, byte)));
            carry.bits = last.into();
        }
        carry =
            Code { bits: (carry.bits % 256) << rest.length | rest.bits, length: carry.length + rest.length };
        if carry.length >= 8 {
            carry.length -= 8;
            shifted.push((carry.bits >> carry.length) as u8);
        }
        put_stuffed(file, &shifted);
    }
    if carry.length > 0 {
        put_stuffed(file, &[(carry.bits << (8 - carry.length)) as u8 | 0xFF >> carry.length]);
    }
}

/// Follows each 0xFF with a zero, so that it is not taken for a marker.
pub fn put_stuffed(file: &mut Vec<u8>, bytes: &[u8]) {
    let mut from = 0;
    for at in memchr::memchr_iter(0xFF, bytes) {
        file.extend_from_slice(&bytes[from..=at]);
        file.push(0);
        from = at + 1;
    }
    file.extend_from_slice(&bytes[from..]);
}
