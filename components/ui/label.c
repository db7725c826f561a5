/* Text: words on the screen, made only when they are read or drawn. */
#include "generated/label.h"

#include "components/core/format.h"
#include "engine/check/checker.h"
#include "engine/draw/draw.h"

static void print_output(const Game *game, Entity self, const Label *label, Buffer *words) {
  World *world = game->world;
  FormatArg args[2] = {0};
  Output output;
  if (output_find_tracked(world, self, &label->track, label->output, &output)) {
    args[0].value = output_read(world, output);
    args[1].value = output_out_of(world, output);
  }
  const Field *value = &label_type.properties.items[LABEL_VALUE];
  bool has_words =
      label->value && label->value != component_default(world, &label->base, value).text;
  format_fill(words, world, has_words ? label->value : text_of(game->texts, "{0}"), args, 2);
}

Text label_get_shown(const Game *game, Entity self, const Label *label) {
  World *world = game->world;
  bool is_tracking = label->output || label->track.name;
  Component *speaker = component_find_in(world, self, game->engine->with.caption, 0);
  if (!is_tracking && !speaker) return label->value;
  Buffer words = {0};
  if (is_tracking)
    print_output(game, self, label, &words);
  else
    component_type(world, speaker)->hooks.caption(game, speaker, &words);
  Text shown = text_intern(game->texts, words.bytes, words.length);
  buffer_free(&words);
  return shown;
}

void label_lint(const Game *game, Entity self, const Label *label, Checker *checker) {
  checker_words(checker, checker_site_of(checker, &label->base, "value"),
                game_chars(game, label->value), game_chars(game, label->font));
}

/* The box of the nearest Button, Card or Panel at or above it, in its own coordinates. */
static bool find_frame(const Game *game, Entity self, Rect *frame) {
  const World *world = game->world;
  Affine to_entity = AFFINE_IDENTITY;
  for (Entity entity = self; entity.slot; entity = entity_parent(world, entity)) {
    const Button *button = button_of(game, entity);
    const Card *card = card_of(game, entity);
    const Panel *panel = panel_of(game, entity);
    if (button || card || panel) {
      Rect box = rect_around(vec2(0, 0), button ? button->size : card ? card->size : panel->size);
      *frame = affine_inverse_bounds(to_entity, box);
      return true;
    }
    if (screen_of(game, entity)) break;
    to_entity = affine_combine(entity_to_parent(world, entity), to_entity);
  }
  return false;
}

/* How large it may get, from where it stands, and stay inside its frame. Words that stand outside
 * that, or on its edge, were put there on purpose and have no limit. */
static Vec2 room_in_frame(const Game *game, Entity self, LabelAlign align) {
  Rect frame;
  if (!find_frame(game, self, &frame)) return vec2(0, 0);
  double margin = 0.05 * fmin(rect_size(frame).x, rect_size(frame).y);
  double left = -frame.min.x - margin, right = frame.max.x - margin;
  double width = align == LABEL_ALIGN_LEFT    ? right
                 : align == LABEL_ALIGN_RIGHT ? left
                                              : 2 * fmin(left, right);
  double height = 2 * fmin(-frame.min.y, frame.max.y) - margin;
  bool is_inside = fmin(left, right) >= -margin && fmin(width, height) > 2 * margin;
  return is_inside ? vec2(width, height) : vec2(0, 0);
}

void label_draw(const Game *game, Entity self, const Label *label, DrawList *list) {
  static const struct {
    Align align;
    double left; /* of its box, as a fraction of its width */
  } sides[] = {
      [LABEL_ALIGN_LEFT] = {ALIGN_START, 0},
      [LABEL_ALIGN_CENTER] = {ALIGN_CENTRE, -0.5},
      [LABEL_ALIGN_RIGHT] = {ALIGN_END, -1},
  };
  const Panel *panel = panel_of(game, self);
  if (panel && !panel->open) return;
  double left = sides[label->align].left * label->width;
  if (label->order) draw_at_order(list, label->order);
  draw_text(list, (DrawText){
                      .chars = game_chars(game, label_get_shown(game, self, label)),
                      .box = {{left, 0}, {left + label->width, 0}},
                      .size = label->size,
                      .color = label->color,
                      .outline = label->outline,
                      .across = sides[label->align].align,
                      .is_bold = label->bold,
                      .font = game_chars(game, label->font),
                      .room = room_in_frame(game, self, label->align),
                  });
}
