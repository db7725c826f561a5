/* Panel: a box that opens over the game, and may pause it. */
#include "generated/panel.h"

#include "components/looks/camera.h"
#include "engine/check/checker.h"
#include "engine/draw/draw.h"
#include "engine/game/seat.h"

#define PAUSES_UNSEEN "so the game stands still for no reason that a player can see."
#define PUT_IT_IN_VIEW " Give it a Screen, or move it inside the entity that the Camera follows."

static bool is_in_view(const Game *game, Entity self, const Panel *panel) {
  if (game_is_pinned(game, self)) return true;
  return camera_sees(game, affine_bounds(entity_to_world(game->world, self),
                                         rect_around(vec2(0, 0), panel->size)));
}

/* It has just been opened or closed. Only what is awake is asked whether it pauses. */
static void on_open_changed(Game *game, Entity self, Panel *panel) {
  if (!panel->open) component_sleep(game->world, &panel->base);
  if (!game->observer || !panel_pauses(game, self, panel)) return;
  bool is_shown = game_shows(game, self);
  if (!is_shown || !is_in_view(game, self, panel))
    game_warn(game, self, "panel_out_of_view",
              "The Panel on \"%.100s\" is open %s, " PAUSES_UNSEEN "%s",
              entity_name(game->world, self), is_shown ? "out of view" : "and hidden",
              is_shown ? PUT_IT_IN_VIEW : "");
}

static void set_open(Game *game, Entity self, Panel *panel, bool open) {
  if (open && panel->open) return;
  panel->open = open;
  on_open_changed(game, self, panel);
}

void panel_start(Game *game, Entity self, Panel *panel) { on_open_changed(game, self, panel); }

void panel_changed(Game *game, Entity self, Panel *panel, int property) {
  if (!panel->open || property == PANEL_OPEN || property == PANEL_PAUSE_GAME)
    on_open_changed(game, self, panel);
}

bool panel_hear(Game *game, Entity self, Panel *panel, const Message *message) {
  set_open(game, self, panel, true);
  return true;
}

void panel_do_open(Game *game, Entity self, Panel *panel) { set_open(game, self, panel, true); }

void panel_do_close(Game *game, Entity self, Panel *panel) { set_open(game, self, panel, false); }

void panel_lint(const Game *game, Entity self, const Panel *panel, Checker *checker) {
  if (panel->pause_game && !is_in_view(game, self, panel))
    checker_report(checker,
                   (Problem){SEVERITY_WARNING, "panel_out_of_view",
                             .site = checker_site_of(checker, &panel->base, "pauseGame")},
                   "It is out of view as the scene starts, and pauses when it opens, " PAUSES_UNSEEN
                       PUT_IT_IN_VIEW);
}

bool panel_pauses(const Game *game, Entity self, const Panel *panel) {
  return panel->open && panel->pause_game && !(panel->team && game->state.seats);
}

bool panel_is_secret(const Game *game, Entity self, const Panel *panel, Text team) {
  return panel->team && !text_same(game->texts, panel->team, team);
}

void panel_conceal(Game *game, Entity self, Panel *panel, const Redaction *redaction) {
  if (panel_is_secret(game, self, panel, redaction->team)) entity_delete(game->world, self);
}

void panel_draw(const Game *game, Entity self, const Panel *panel, DrawList *list) {
  if (!panel->open) return;
  draw_entity_lift(list, LIFT_PANEL);
  Color rim =
      color_mix(panel->color, color_faded(COLOR_WHITE, (panel->color & 0xFF) / 255.0), 0.25);
  draw_box(list, rect_around(vec2(0, 0), panel->size), 0.3,
           (Paint){.fill = panel->color, .stroke = rim, .width = 0.05});
}
