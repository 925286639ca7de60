//! A box for typing. What is refused stays in it, in red, so that no form is acted on with a value that the user meant to replace.

use bevy_egui::egui::{
    Align, Context, Id, Key, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::theme::ERROR;

/// What a box holds in place of its value.
#[derive(Clone, Default)]
struct Typed {
    text: String,
    /// The value that it is to replace.
    over: String,
    /// The last pass that drew it.
    pass: u64,
    has_focus: bool,
    refusal: Option<String>,
}

/// The box whose text was last given up, or was last found refused, with the pass in which that was.
#[derive(Clone)]
struct Given(Id, u64);
#[derive(Clone)]
struct Refused(String, u64);

/// It gives its text only once the user has left it. `label` is the widget that names it.
pub(super) fn text_ui(ui: &mut Ui, label: Id, current: &str, (width, hint): (f32, &str)) -> Option<String> {
    let (id, pass) = (ui.next_auto_id().with("text"), ui.ctx().cumulative_pass_nr());
    let is_kept = |typed: &Typed| {
        typed.pass + 1 >= pass && (typed.has_focus || typed.refusal.is_some() && typed.over == current)
    };
    let kept = ui.data_mut(|data| data.remove_temp::<Typed>(id)).filter(is_kept);
    let Typed { mut text, has_focus: had_focus, refusal, .. } =
        kept.unwrap_or_else(|| Typed { text: current.to_owned(), ..Typed::default() });
    let editor = TextEdit::singleline(&mut text)
        .id(id.with("box"))
        .hint_text(hint)
        .text_color_opt(refusal.as_ref().map(|_| ERROR))
        .desired_width(width)
        .vertical_align(Align::Center);
    let mut output = editor.min_size([width, ui.spacing().interact_size.y].into()).show(ui);
    let response = output.response.response.labelled_by(label);
    // A phone's keyboard takes the focus from the window, which the response would count as losing its own.
    let has_focus = ui.memory(|memory| memory.has_focus(response.id));
    // What is typed then replaces the old value.
    if has_focus && (text == current || refusal.is_some()) && (response.gained_focus() || response.clicked())
    {
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), response.id);
    }
    let is_left = had_focus && !has_focus;
    if is_left && (text == current || ui.input(|input| input.key_pressed(Key::Escape))) {
        return None;
    }
    let refusal = refusal.filter(|_| !is_left && !response.changed());
    ui.data_mut(|data| {
        if is_left {
            data.insert_temp(Id::NULL, Given(id, pass));
        } else if let Some(reason) = &refusal {
            data.insert_temp(Id::NULL, Refused(reason.clone(), pass));
        }
        if has_focus || is_left || refusal.is_some() {
            data.insert_temp(
                id,
                Typed { text: text.clone(), over: current.to_owned(), pass, has_focus, refusal },
            );
        }
    });
    is_left.then_some(text)
}

/// Sends back the text that a box has just given, if one has.
pub(super) fn refuse(context: &Context, reason: String) {
    let pass = context.cumulative_pass_nr();
    context.data_mut(|data| {
        if let Some(Given(id, _)) = data.get_temp::<Given>(Id::NULL).filter(|given| given.1 == pass) {
            data.get_temp_mut_or_default::<Typed>(id).refusal = Some(reason.clone());
            data.insert_temp(Id::NULL, Refused(reason, pass));
        }
    });
}

/// Why the text in a box is refused, of those that this pass has drawn so far.
pub(super) fn refusal(context: &Context) -> Option<String> {
    let pass = context.cumulative_pass_nr();
    context
        .data(|data| data.get_temp::<Refused>(Id::NULL))
        .filter(|refused| refused.1 == pass)
        .map(|refused| refused.0)
}

/// For a dialog, below its boxes: says what is wrong in one, and returns whether nothing is.
pub(super) fn is_readable_ui(ui: &mut Ui) -> bool {
    // The widgets that follow keep their ids, and so a click that has begun on one.
    let refusal = refusal(ui.ctx());
    match &refusal {
        Some(reason) => _ = ui.colored_label(ERROR, reason),
        None => ui.skip_ahead_auto_ids(1),
    }
    refusal.is_none()
}
