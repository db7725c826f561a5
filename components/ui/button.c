/* Button: does one thing when it is clicked, or pressed by keys. */
#include "generated/button.h"

#include "components/turns/turns.h"
#include "components/ui/button.h"
#include "components/ui/focus.h"
#include "engine/check/checker.h"
#include "engine/draw/draw.h"
#include "engine/game/controls.h"
#include "engine/game/declared_moves.h"

/* The order that covers it or, for a button that stands outside every `within`, the first. */
static TurnOrder *order_to_end(const Game *game, Entity self) {
  TurnOrder *order = turns_order_of(game, self);
  return order ? order : turn_order_first(game);
}

static const char *reason(const Game *game, Entity self, const char *why) {
  return arena_format(game->scratch, "The button \"%.100s\" %s.", entity_name(game->world, self),
                      why);
}

/* Why a press by `team` would do nothing; NULL where it would work. */
static const char *why_not_press(const Game *game, Entity self, const Button *button, Text team) {
  if (!button->interactable) return reason(game, self, "is not interactable");
  if (!act_concerns(game, team, entity_team(game->world, self)))
    return reason(game, self, "belongs to another team");
  if (!turns_is_on(game, self)) return reason(game, self, "works only on its team's turn");
  if (button->action != BUTTON_ACTION_END_TURN) return NULL;
  const TurnOrder *order = order_to_end(game, self);
  if (!order) return reason(game, self, "has no TurnOrder whose turn it could end");
  if (game_is_paused(game)) return reason(game, self, "can't end a turn in a paused game");
  return turns_why_not_end(game, order, team);
}

bool button_is_ready(const Game *game, const Button *button, Text team) {
  Entity self = button->base.entity;
  return game_shows(game, self) && !why_not_press(game, self, button, team);
}

static bool has_focus(const Game *game, const Button *button, Text team) {
  return button->by_keys && button_is_ready(game, button, team) && focus_find(game, team) == button;
}

bool button_get_has_focus(const Game *game, Entity self, const Button *button) {
  return has_focus(game, button, game->viewer);
}

static void do_on_panel(Game *game, Entity self, Button *button, int action) {
  World *world = game->world;
  Component *panel =
      button->panel.name
          ? component_find(world, link_peek(game->world, self, &button->panel), TYPE_PANEL)
          : component_find_above(world, self, TYPE_PANEL);
  if (panel)
    game_do_action(game, panel, action, NO_VALUE);
  else
    game_warn(game, self, "unknown_target",
              "The button \"%.100s\" found no Panel \"%.100s\". Name one in its `panel`.",
              entity_name(world, self), game_chars(game, button->panel.name));
}

void button_do_press(Game *game, Entity self, Button *button) {
  if (why_not_press(game, self, button, 0)) return;
  switch (button->action) {
  case BUTTON_ACTION_NONE: break;
  case BUTTON_ACTION_END_TURN: turns_end(game, order_to_end(game, self)); break;
  case BUTTON_ACTION_LOAD_SCENE: game_go_to_scene(game, self, button->scene); break;
  case BUTTON_ACTION_RESTART_SCENE: game_go_to_scene(game, self, game->world->scene.name); break;
  case BUTTON_ACTION_OPEN_PANEL: do_on_panel(game, self, button, PANEL_DO_OPEN); break;
  case BUTTON_ACTION_CLOSE_PANEL: do_on_panel(game, self, button, PANEL_DO_CLOSE); break;
  case BUTTON_ACTION_SEND: game_send(game, self, button->message, NO_VALUE); break;
  case BUTTON_ACTION_NEW_GAME: game_begin_anew(game, self, button->scene); break;
  }
}

/* A key that the focus uses is used up, so that it does not also steer a player. */
static Verdict take_key(Game *game, Entity self, Button *button, const Act *act) {
  bool is_interact = act->name == TEXT_INTERACT;
  if (!(is_interact || input_is_direction(act->name)) || !has_focus(game, button, act->team))
    return VERDICT_IGNORED;
  Button *next = is_interact ? button : focus_neighbour(game, button, act->name, act->team);
  if (!next) return VERDICT_IGNORED;
  input_consume(game, act->name);
  focus_move(game, next, act->team);
  if (!is_interact) return VERDICT_TAKEN;
  Act click = {ACT_CLICK, act->team, .entity = self,
               .position = entity_world_position(game->world, self)};
  if (gesture_point(game, &click) == VERDICT_TAKEN) return VERDICT_TAKEN;
  game_do_action(game, &button->base, BUTTON_DO_PRESS, NO_VALUE);
  game_broadcast(game, (Notice){NOTICE_CLICKED, .details = &click});
  return VERDICT_TAKEN;
}

Verdict button_act(Game *game, Entity self, Button *button, const Act *act) {
  if (act->type == ACT_PRESS || act->type == ACT_HOLD) return take_key(game, self, button, act);
  if (act->type != ACT_CLICK || !entity_equal(act->entity, self)) return VERDICT_IGNORED;
  const char *why_not = game_shows(game, self)
                            ? why_not_press(game, self, button, act->team)
                            : reason(game, self, "is hidden, or in a closed panel");
  if (why_not) return act_refuse(game, "%s", why_not);
  game_do_action(game, &button->base, BUTTON_DO_PRESS, NO_VALUE);
  return VERDICT_TAKEN;
}

static bool uses_key(const Game *game, const Button *focus, Text key, Text team) {
  return key == TEXT_INTERACT ||
         (input_is_direction(key) && focus_neighbour(game, focus, key, team));
}

static void offer_key(Moves *moves, Text key) {
  array_each (act, &moves->acts)
    if (act->type == ACT_PRESS && act->name == key) return;
  array_push(&moves->acts, (Act){ACT_PRESS, moves->team, key, .is_listed_last = true});
}

static const Text KEYS[] = {TEXT_INTERACT, TEXT_LEFT, TEXT_RIGHT, TEXT_UP, TEXT_DOWN};

void button_controls(const Game *game, Entity self, const Button *button, Controls *controls) {
  if (!has_focus(game, button, game->viewer)) return;
  for (size_t i = 0; i < COUNT_OF(KEYS); i++)
    if (uses_key(game, button, KEYS[i], game->viewer)) controls_add(controls, KEYS[i]);
}

void button_moves(const Game *game, Entity self, const Button *button, Moves *moves) {
  if (has_focus(game, button, moves->team))
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
      if (uses_key(game, button, KEYS[i], moves->team)) offer_key(moves, KEYS[i]);
  if (button->action == BUTTON_ACTION_NONE || !button_is_ready(game, button, moves->team)) return;
  bool ends_turn = button->action == BUTTON_ACTION_END_TURN;
  Text team = ends_turn ? order_to_end(game, self)->current : entity_team(game->world, self);
  array_push(&moves->acts,
             (Act){ACT_CLICK, team ? team : moves->team, .entity = self, .is_listed_last = true});
}

Rect button_area(const Game *game, Entity self, const Button *button) {
  return rect_around(vec2(0, 0), button->size);
}

static const char *words_on(const Game *game, Entity self, const Button *button) {
  return button->label ? game_chars(game, button->label) : entity_name(game->world, self);
}

void button_lint(const Game *game, Entity self, const Button *button, Checker *checker) {
  checker_words(checker, checker_site_of(checker, &button->base, "label"),
                words_on(game, self, button), game_chars(game, button->font));
}

/* Light on dark, so that it shows over anything. */
static void draw_focus(DrawList *list, Rect box, double corner) {
  if (!draw_seen_box(list, &(Rect){0})) return; /* the view must not follow the focus */
  double gap = rect_size(box).y * 0.1;
  Rect ring = rect_expanded(box, gap);
  ring.max.y += 0.8 * gap; /* around the shadow too */
  draw_box(list, ring, corner + gap, (Paint){.stroke = 0x14161CFF, .width = 1.3 * gap});
  draw_box(list, ring, corner + gap, (Paint){.stroke = 0xFFE9A8FF, .width = 0.7 * gap});
}

void button_draw(const Game *game, Entity self, const Button *button, DrawList *list) {
  Rect box = button_area(game, self, button);
  Vec2 size = rect_size(box);
  double corner = size.y * 0.22;
  bool is_ready = !why_not_press(game, self, button, draw_viewer(list));
  Color face = is_ready ? button->color : color_mix(button->color, 0x3A3F4BFF, 0.85);
  draw_box(list, rect_around(vec2(0, size.y * 0.08), size), corner,
           (Paint){.fill = color_mix(face, COLOR_BLACK, 0.45)});
  draw_box(list, box, corner, (Paint){.fill = face});
  if (has_focus(game, button, draw_viewer(list))) draw_focus(list, box, corner);
  draw_text(list, (DrawText){
                      .chars = words_on(game, self, button),
                      .box = rect_around(vec2(0, 0), vec2_scale(size, 0.88)),
                      .size = size.y * 0.45,
                      .color = color_faded(color_ink_on(face), is_ready ? 1 : 0.8),
                      .is_bold = !button->font,
                      .font = game_chars(game, button->font),
                  });
}
