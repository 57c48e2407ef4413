//! The frame of every web page that we write.

use maud::{DOCTYPE, Markup, PreEscaped, html};

const TITLE_END: &str = " · perfectplay";

/// Whether `text` is a page that [`web_page`] has made.
pub fn is_web_page_of_ours(text: &str) -> bool {
    text.contains(&format!("{TITLE_END}</title>"))
}

/// A whole page with `title` as its heading. `policy` is its Content-Security-Policy.
pub fn web_page(title: &str, policy: &str, style: &'static str, content: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (title) (TITLE_END) }
                style { (PreEscaped(style)) }
            }
            body { h1 { (title) } (content) }
        }
        "\n"
    };
    page.into_string()
}
