#include "components/steps/dialog.h"

#include "base/number.h"
#include "components/spatial/players.h"
#include "engine/draw/draw.h"

static void run_tags(Runner *runner, DialogLine speech) {
  Game *game = runner->game;
  each_interned (Tag, tag, game->texts, speech.tags) {
    if (tag->verb == TAG_SEND)
      game_send(game, runner_sender(runner), tag->name, NO_VALUE);
    else
      game_set_flag(game, tag->name, tag->verb == TAG_SET);
  }
}

static void open_box(Runner *runner, const ShowDialogStep *step) {
  Game *game = runner->game;
  Text *answers =
      arena_new(game->scratch, Text, text_length(game->texts, step->choices) / sizeof(Choice) + 1);
  size_t count = 0;
  each_interned (Choice, choice, game->texts, step->choices)
    answers[count++] = choice->speech.shown;
  runner->scripting->box = (Dialog){.slot = (int32_t)runner->kind,
                                    .owner = runner->owner,
                                    .speaker = step->speaker,
                                    .text = step->text.shown,
                                    .choices = text_intern_list(game->texts, answers, count)};
  player_set_held(game, HOLD_DIALOG, true);
  run_tags(runner, step->text);
}

static void close_box(Game *game, Dialog *box) {
  *box = (Dialog){0};
  player_set_held(game, HOLD_DIALOG, false);
}

void step_show_dialog(Runner *runner, const ShowDialogStep *step) {
  Game *game = runner->game;
  Dialog *box = &runner->scripting->box;
  if (!box->slot) open_box(runner, step);
  bool is_mine = box->slot == (int32_t)runner->kind && entity_equal(box->owner, runner->owner);
  if (!is_mine || !box->is_answered) {
    runner_yield(runner);
    runner->slot->elapsed = 1; /* not counted, so that a game which waits stays as it is */
    return;
  }
  runner->slot->cause = runner->scripting->pressed;
  game_resume_cause(game, runner->slot->cause);
  if (step->choices) {
    assert(box->cursor >= 0 && (size_t)box->cursor < text_items(game->texts, box->choices).count);
    const Choice *choice =
        (const Choice *)(const void *)game_chars(game, step->choices) + box->cursor;
    game_reach(game, REACHED_CHOICE, game_chars(game, runner->at.script),
               game_chars(game, choice->speech.shown));
    run_tags(runner, choice->speech);
    runner_go_to(runner, choice->then);
  }
  close_box(game, box);
}

static bool take_press(Game *game, Text input) {
  bool was_pressed = input_was_pressed(game, input, 0);
  if (was_pressed) input_consume(game, input);
  return was_pressed;
}

void dialog_update(Game *game, Dialog *box) {
  if (box->slot && !entity_is_active(game->world, box->owner)) close_box(game, box);
  if (!box->slot) return;
  int32_t count = (int32_t)text_items(game->texts, box->choices).count;
  if (count && !box->is_answered) {
    int32_t move = (int32_t)take_press(game, TEXT_DOWN) - (int32_t)take_press(game, TEXT_UP);
    box->cursor = (box->cursor + move + count) % count;
  }
  if (take_press(game, TEXT_INTERACT)) box->is_answered = true;
}

bool dialog_wants(const Dialog *box, Text input) {
  return input == TEXT_INTERACT || (box->choices && (input == TEXT_UP || input == TEXT_DOWN));
}

bool dialog_is_waiting(const Game *game) {
  const Scripting *scripting = scripting_first(game);
  return scripting && scripting->box.slot && !game_is_paused(game);
}

/* From 0; -1 if there is none such. A text is an answer's own before it is a number. */
static int find_choice(const Game *game, const Dialog *box, Value choice) {
  double number = choice.kind == VALUE_NUMBER ? choice.number : 0;
  if (choice.kind == VALUE_TEXT) {
    TextSpan answers = text_items(game->texts, box->choices);
    for (size_t i = 0; i < answers.count; i++)
      if (answers.items[i] == choice.text) return (int)i;
    int alike = text_index_in(game->texts, box->choices, choice.text);
    if (alike >= 0) return alike;
    if (!number_parse(game_chars(game, choice.text), text_length(game->texts, choice.text),
                      &number))
      return -1;
  }
  bool fits = number >= 1 && number <= (double)text_items(game->texts, box->choices).count;
  return fits && number == floor(number) ? (int)number - 1 : -1;
}

Verdict dialog_choose(Game *game, Dialog *box, Value choice) {
  if (!box->slot) return act_refuse(game, "No dialogue is showing.");
  if (box->is_answered) return act_refuse(game, "The dialogue has been answered already.");
  if (!box->choices)
    return act_refuse(game, "This dialogue has no choices: press Interact to go on.");
  int index = find_choice(game, box, choice);
  if (index >= 0) {
    box->cursor = index;
    box->is_answered = true;
    return VERDICT_TAKEN;
  }
  Buffer answers = {0};
  TextSpan all = text_items(game->texts, box->choices);
  for (size_t i = 0; i < all.count; i++)
    buffer_format(&answers, "%s%zu \"%s\"", i ? ", " : "", i + 1, game_chars(game, all.items[i]));
  Verdict verdict =
      act_refuse(game, "The dialogue has no such choice. It has %s.", buffer_string(&answers));
  buffer_free(&answers);
  return verdict;
}

void dialog_list_moves(const Game *game, const Dialog *box, Moves *moves) {
  if (box->is_answered) return;
  TextSpan answers = text_items(game->texts, box->choices);
  if (!answers.count) array_push(&moves->acts, (Act){.type = ACT_PRESS, .name = TEXT_INTERACT});
  for (size_t i = 0; i < answers.count; i++) {
    Value choice = value_text(answers.items[i]);
    if (find_choice(game, box, choice) != (int)i) choice = value_number((double)i + 1);
    array_push(&moves->acts, (Act){.type = ACT_CHOOSE, .value = choice});
  }
}

Value dialog_reading(const Game *game, const Dialog *box) {
  Buffer json = {0};
  JsonWriter writer = {.out = &json};
  write_object(&writer, NULL);
  write_string(&writer, "speaker", box->speaker ? game_chars(game, box->speaker) : NULL);
  write_string(&writer, "text", game_chars(game, box->text));
  value_write(&writer, "choices", game->world, value_lines(box->choices));
  write_object_end(&writer);
  Value reading = value_data(text_intern(game->texts, json.bytes, json.length));
  buffer_free(&json);
  return reading;
}

/* Drawing, in screen units from the middle of the bottom edge. */

static const Color PAPER = 0x1D2033F0, RIM = 0xF2E6C8FF, ACCENT = 0xFFCF5CFF;
static const Rect BOX = {{-7.2, -2.6}, {7.2, -0.35}};
static const double MARGIN = 0.35, LINE = 0.46;

static Rect inset(Rect box, double across, double down) {
  return (Rect){vec2_add(box.min, vec2(across, down)), vec2_subtract(box.max, vec2(across, down))};
}

static void draw_label(DrawList *list, Rect box, const char *chars, bool is_lit) {
  draw_box(list, box, 0.14, (Paint){.fill = is_lit ? ACCENT : PAPER, .stroke = RIM, .width = 0.05});
  draw_text(list, (DrawText){.chars = chars,
                             .box = inset(box, 0.2, 0.04),
                             .size = LINE * 0.9,
                             .color = is_lit ? color_ink_on(ACCENT) : RIM,
                             .is_bold = is_lit});
}

static void draw_choices(const Game *game, const Dialog *box, DrawList *list) {
  TextSpan answers = text_items(game->texts, box->choices);
  double bottom = BOX.min.y - 0.1;
  double pitch = MIN(0.8, (SCREEN_HEIGHT + bottom) / (double)answers.count);
  for (size_t i = 0; i < answers.count; i++) {
    double top = bottom - pitch * (double)(answers.count - i);
    draw_as_choice(list, (int)i + 1);
    draw_label(list, (Rect){{1.2, top}, {BOX.max.x, top + pitch * 0.86}},
               game_chars(game, answers.items[i]), (int32_t)i == box->cursor);
  }
  draw_as_choice(list, 0);
}

void dialog_draw(const Game *game, const Dialog *box, DrawList *list) {
  draw_note_dialog(list);
  draw_on_screen(list, vec2(0.5, 1));
  draw_box(list, BOX, 0.2, (Paint){.fill = PAPER, .stroke = RIM, .width = 0.07});
  draw_text(list, (DrawText){.chars = game_chars(game, box->text),
                             .box = inset(BOX, MARGIN * 1.5, MARGIN * 1.2),
                             .size = LINE,
                             .color = RIM,
                             .across = ALIGN_START,
                             .down = ALIGN_START});
  if (box->speaker)
    draw_label(list, rect_around(vec2(BOX.min.x + 2, BOX.min.y - 0.05), vec2(3.2, 0.66)),
               game_chars(game, box->speaker), true);
  if (box->choices) {
    draw_choices(game, box, list);
    return;
  }
  Vec2 tip = vec2(BOX.max.x - MARGIN * 1.2, BOX.max.y - MARGIN * 0.6);
  Vec2 arrow[] = {tip, vec2_add(tip, vec2(-0.16, -0.2)), vec2_add(tip, vec2(0.16, -0.2))};
  draw_polygon(list, arrow, COUNT_OF(arrow), (Paint){.fill = ACCENT});
}
