//! A picture of coloured pixels, held in the page as a PNG.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use png::{ColorType, Encoder, EncodingError, Filter};

use super::colours::Colour;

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
        let png = BASE64_STANDARD.encode(self.png().expect("a bitmap is never empty"));
        html! {
            image width=(width) height=(height) preserveAspectRatio="none"
                href={ "data:image/png;base64," (png) } {}
        }
    }

    fn png(&self) -> Result<Vec<u8>, EncodingError> {
        let mut png = Vec::new();
        let mut encoder = Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(Colour::palette());
        // Entries after the last of these are opaque too.
        encoder.set_trns([vec![u8::MAX; Colour::BLANK.0.into()], vec![0]].concat());
        // Differences between indices of a palette compress no better than the indices.
        encoder.set_filter(Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(png)
    }
}
