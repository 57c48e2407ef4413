//! A picture of coloured pixels, held in the page as a PNG.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use maud::{Markup, html};

use super::colours::Colour;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The end of the header: 8 bits, a palette, deflate, the usual filters, and no interlacing.
const ONE_INDEX_PER_BYTE: [u8; 5] = [8, 3, 0, 0, 0];
const NO_FILTER: u8 = 0;

pub(super) struct Bitmap {
    pub(super) width: usize,
    pub(super) height: usize,
    pixels: Vec<u8>,
}

impl Bitmap {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![Colour::BLANK.0; width * height] }
    }

    pub(super) fn get(&self, x: usize, y: usize) -> Colour {
        Colour(self.pixels[y * self.width + x])
    }

    pub(super) fn set(&mut self, x: usize, y: usize, colour: Colour) {
        self.pixels[y * self.width + x] = colour.0;
    }

    /// An element of SVG that stretches it to this size.
    pub(super) fn image(&self, width: usize, height: usize) -> Markup {
        let png = BASE64_STANDARD.encode(self.png().expect("memory takes any write"));
        html! {
            image width=(width) height=(height) preserveAspectRatio="none"
                href={ "data:image/png;base64," (png) } {}
        }
    }

    fn png(&self) -> io::Result<Vec<u8>> {
        let [width, height] = [self.width, self.height].map(|len| (len as u32).to_be_bytes());
        let mut rows = ZlibEncoder::new(Vec::new(), Compression::default());
        for row in self.pixels.chunks(self.width) {
            rows.write_all(&[NO_FILTER])?;
            rows.write_all(row)?;
        }
        // Entries after the last of these are opaque too.
        let opacities = [vec![u8::MAX; Colour::BLANK.0.into()], vec![0]].concat();
        let chunks = [
            chunk(b"IHDR", &[&width[..], &height, &ONE_INDEX_PER_BYTE].concat()),
            chunk(b"PLTE", &Colour::palette()),
            chunk(b"tRNS", &opacities),
            chunk(b"IDAT", &rows.finish()?),
            chunk(b"IEND", &[]),
        ];
        Ok([SIGNATURE, &chunks.concat()].concat())
    }
}

fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(name);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), name, data, &crc.sum().to_be_bytes()].concat()
}
