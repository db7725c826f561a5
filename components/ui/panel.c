/* Panel: a box that opens over the game, and may pause it. */
#include "generated/panel.h"

#include "engine/draw.h"
#include "engine/seat.h"

/* Only what is awake is asked whether it pauses. */
static void set_open(Game *game, Panel *panel, bool open) {
  panel->open = open;
  if (!open) part_sleep(game->world, &panel->part);
}

void panel_start(Game *game, Entity self, Panel *panel) { set_open(game, panel, panel->open); }

void panel_changed(Game *game, Entity self, Panel *panel, int property) {
  set_open(game, panel, panel->open);
}

bool panel_hear(Game *game, Entity self, Panel *panel, const Message *message) {
  set_open(game, panel, true);
  return true;
}

void panel_do_open(Game *game, Entity self, Panel *panel) { set_open(game, panel, true); }

void panel_do_close(Game *game, Entity self, Panel *panel) { set_open(game, panel, false); }

bool panel_pauses(Game *game, Entity self, Panel *panel) {
  return panel->open && panel->pause_game && !(panel->team && game->state.seats);
}

bool panel_is_secret(Game *game, Entity self, Panel *panel, Text team) {
  return panel->team && !text_same(game->texts, panel->team, team);
}

void panel_conceal(Game *game, Entity self, Panel *panel, const Veil *veil) {
  if (panel_is_secret(game, self, panel, veil->team)) entity_delete(game->world, self);
}

bool panel_covers(Game *game, Entity self, Panel *panel) { return !panel->open; }

void panel_draw(Game *game, Entity self, Panel *panel, DrawList *list) {
  if (!panel->open) return;
  draw_entity_lift(list, LIFT_PANEL);
  Color rim =
      color_mix(panel->color, color_faded(COLOR_WHITE, (panel->color & 0xFF) / 255.0), 0.25);
  draw_box(list, rect_around(vec2(0, 0), panel->size), 0.3,
           (Paint){.fill = panel->color, .stroke = rim, .width = 0.05});
}
