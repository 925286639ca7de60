//! Colours, sizes and the few widgets that every part shares.

use bevy_egui::egui::{
    self, Button, Color32, Context, FontId, Id, Response, RichText, TextStyle, Ui, Visuals, vec2,
};

pub(super) const ACCENT: Color32 = Color32::from_rgb(126, 196, 104);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
/// For warnings, events and values that differ from the file.
pub(super) const AMBER: Color32 = Color32::from_rgb(255, 205, 100);
pub(super) const WEAK: Color32 = Color32::from_rgb(158, 166, 160);
pub(super) const WELL: Color32 = Color32::from_rgb(17, 20, 19);
const CHOSEN: Color32 = Color32::from_rgb(54, 104, 52);

/// The shapes of screen that have a layout of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Screen {
    Wide,
    /// A phone, upright and turned.
    Tall,
    Short,
}

impl Screen {
    /// A keyboard that takes some of the height does not change it.
    pub fn of(context: &Context) -> Self {
        let size = context.viewport_rect().size();
        // The focus is nowhere while a finger goes from one box to the next.
        let may_be_typing = context.text_edit_focused()
            || context.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let screen = match context.data(|data| data.get_temp::<(f32, Self)>(Id::NULL)) {
            Some((width, last)) if may_be_typing && width == size.x => last,
            _ if size.x >= 900.0 && size.y >= 480.0 => Self::Wide,
            _ if size.x > size.y.max(500.0) => Self::Short,
            _ => Self::Tall,
        };
        context.data_mut(|data| data.insert_temp(Id::NULL, (size.x, screen)));
        screen
    }
}

pub(super) fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// On a small screen every control fits a finger.
pub(super) fn apply(ui: &mut Ui, screen: Screen) {
    let height = if screen == Screen::Wide { 22.0 } else { 36.0 };
    if ui.ctx().global_style().spacing.interact_size.y == height {
        return;
    }
    let mut style = egui::Style { visuals: Visuals::dark(), ..Default::default() };
    let (spacing, visuals, size) =
        (&mut style.spacing, &mut style.visuals, if screen == Screen::Wide { 13.5 } else { 15.0 });
    (spacing.interact_size.y, spacing.item_spacing, spacing.button_padding) =
        (height, vec2(6.0, 5.0), vec2(7.0, 2.0));
    (spacing.indent, spacing.icon_width) = (12.0, 0.3 * height + 9.0);
    spacing.combo_height = if screen == Screen::Wide { 420.0 } else { 260.0 };
    spacing.scroll = if screen == Screen::Wide {
        egui::style::ScrollStyle::solid()
    } else {
        egui::style::ScrollStyle::floating()
    };
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (Color32::from_rgb(29, 33, 31), Color32::from_rgb(36, 41, 38), WELL);
    (visuals.selection.bg_fill, visuals.selection.stroke.color, visuals.slider_trailing_fill) =
        (CHOSEN, Color32::WHITE, true);
    (visuals.weak_text_color, visuals.indent_has_left_vline) = (Some(WEAK), false);
    let widgets = &mut visuals.widgets;
    (widgets.inactive.weak_bg_fill, widgets.inactive.bg_fill) =
        (Color32::from_rgb(52, 59, 55), Color32::from_rgb(66, 74, 69));
    for state in [
        &mut widgets.noninteractive,
        &mut widgets.inactive,
        &mut widgets.hovered,
        &mut widgets.active,
        &mut widgets.open,
    ] {
        (state.fg_stroke.color, state.corner_radius, state.expansion) =
            (Color32::from_gray(232), 4.into(), 0.0);
    }
    for (text, size) in [
        (TextStyle::Body, size),
        (TextStyle::Button, size),
        (TextStyle::Small, size - 2.0),
        (TextStyle::Heading, size + 3.5),
    ] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    (style.interaction.selectable_labels, style.animation_time) = (false, 0.0);
    ui.ctx().options_mut(|options| {
        // A press lasts a frame at least, which can be seconds with a software driver, and is still a click.
        options.input_options.max_click_duration = 60.0;
        // What was typed then counts before the click does, be that on Pin, Save or another tab.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.ctx().set_global_style(style.clone());
    ui.set_style(style);
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.add(egui::Label::new(RichText::new(text).heading().color(ACCENT)).wrap());
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(WEAK)).wrap());
}

/// The one button that the user most likely wants.
pub(super) fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(CHOSEN))
}

pub(super) fn swatch(ui: &mut Ui, colour: [u8; 3], meaning: &str) {
    let mut text = egui::text::LayoutJob::default();
    for part in [RichText::new("⏹ ").color(rgb(colour)), RichText::new(meaning)] {
        part.small().append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::Center);
    }
    ui.add(egui::Label::new(text).extend());
}
