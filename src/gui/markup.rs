//! Draws messages in which backticks delimit code, as in the errors and descriptions that the command line prints.

use bevy_egui::egui::{Align, Color32, FontId, Response, ScrollArea, TextFormat, Ui, text::LayoutJob};

use super::theme;

/// The ratio of the code font's size to the text font's size at which their letters are equally high.
const CODE_FONT_SCALE: f32 = 0.9;

/// Lays out `text` for any widget, with each span between two backticks of one line in the code font.
///
/// The delimiters are not drawn. A backtick without a closing backtick is ordinary text.
pub(super) fn format_message(text: &str, font_size: f32, colour: Color32) -> LayoutJob {
    let text_format =
        TextFormat { valign: Align::Center, ..TextFormat::simple(FontId::proportional(font_size), colour) };
    let code_format = TextFormat {
        font_id: FontId::monospace(font_size * CODE_FONT_SCALE),
        background: theme::WIDGET_FILL,
        ..text_format.clone()
    };

    let mut job = LayoutJob::default();
    for line in text.split_inclusive('\n') {
        let mut remainder = line;
        while let Some((prefix, code, suffix)) = split_code_span(remainder) {
            job.append(prefix, 0.0, text_format.clone());
            job.append(code, 0.0, code_format.clone());
            remainder = suffix;
        }
        job.append(remainder, 0.0, text_format.clone());
    }
    job
}

/// Splits `line` into the text before its first code span, the span's content, and the text after the span.
fn split_code_span(line: &str) -> Option<(&str, &str, &str)> {
    let (prefix, remainder) = line.split_once('`')?;
    // Three backticks are a quoted backtick, as in an error about an unexpected character.
    if let Some(suffix) = remainder.strip_prefix("``") {
        return Some((prefix, "`", suffix));
    }
    let (code, suffix) = remainder.split_once('`')?;
    Some((prefix, if code.is_empty() { "\"\"" } else { code }, suffix))
}

/// Draws `text` as a label in the body font. See [`format_message`].
pub(super) fn show_message(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    ui.label(format_message(text, theme::BODY_FONT_SIZE, colour))
}

/// [`show_message`] in the error colour.
pub(super) fn show_error(ui: &mut Ui, text: &str) -> Response {
    show_message(ui, text, theme::ERROR)
}

/// [`show_error`] in a popup whose size follows its contents. Text that is higher than `max_height` scrolls.
pub(super) fn show_scrolling_error(ui: &mut Ui, text: &str, max_height: f32) {
    let scroll_area = ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height);
    scroll_area.show(ui, |ui| show_error(ui, text));
}

/// Shows `text` while the pointer is over the widget of `response`. See [`format_message`].
pub(super) fn add_tooltip(response: Response, text: &str) -> Response {
    response.on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        show_message(ui, text, theme::TEXT);
    })
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::FontFamily;

    use super::*;

    /// The drawn text of `message`, with each run of the code font in angle brackets.
    fn describe_layout(message: &str) -> String {
        let job = format_message(message, 14.0, theme::TEXT);
        let mut description = String::new();
        for section in &job.sections {
            let text = &job.text[section.byte_range.start.0..section.byte_range.end.0];
            if section.format.font_id.family == FontFamily::Monospace {
                description += &format!("<{text}>");
            } else {
                description += text;
            }
        }
        description
    }

    #[test]
    fn paired_backticks_delimit_code_and_other_backticks_are_text() {
        for (message, expected) in [
            ("", ""),
            ("no code", "no code"),
            ("`é` is not `me.step`.", "<é> is not <me.step>."),
            ("the file it`s.txt", "the file it`s.txt"),
            ("one ` here\nand `two` here", "one ` here\nand <two> here"),
            ("unexpected ``` in `row`", "unexpected <`> in <row>"),
            ("no layer ``; try `walls`", "no layer <\"\">; try <walls>"),
        ] {
            assert_eq!(describe_layout(message), expected);
        }
    }
}
