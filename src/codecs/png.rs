//! The framing of a PNG file and of the zlib stream in it.

use super::fields::Fields;

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The name and the data of each chunk before the last, which may be cut short. Checksums are not read.
pub fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    all_chunks(file).take_while(|(name, _)| name != b"IEND")
}

/// Whether the lengths of the chunks lead to the last one. In a file that lost some bytes they pass it.
pub fn is_whole(file: &[u8]) -> bool {
    all_chunks(file).any(|(name, _)| name == b"IEND")
}

fn all_chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut fields = Fields::big(file).at(SIGNATURE.len());
    std::iter::from_fn(move || {
        let length = fields.u32()?;
        let name = fields.take(4)?;
        let data = fields.take_up_to(length as usize);
        fields = fields.at(4);
        Some((name, data))
    })
}

/// Appends a chunk whose data is `parts` joined.
pub fn put_chunk(file: &mut Vec<u8>, name: &[u8; 4], parts: &[&[u8]]) {
    let start = file.len();
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    file.extend(name);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    seal_chunk(file, start);
}

/// Ends the chunk that began at `start` with its checksum.
pub fn seal_chunk(file: &mut Vec<u8>, start: usize) {
    file.extend(crc32fast::hash(&file[start + 4..]).to_be_bytes());
}

/// The Adler checksum of two runs of bytes, from that of each and the length of the second.
pub fn join_adler(first: u32, second: u32, second_length: u64) -> u32 {
    const MODULUS: u64 = 65_521;
    let halves = |adler: u32| (u64::from(adler & 0xffff), u64::from(adler >> 16));
    let ((sum, total), (second_sum, second_total)) = (halves(first), halves(second));
    let carried = sum + MODULUS - 1;
    let total = (total + second_total + carried * (second_length % MODULUS)) % MODULUS;
    (total << 16 | ((carried + second_sum) % MODULUS)) as u32
}
