#include "components/ui/focus.h"

#include "components/ui/button.h"
#include "engine/game/seat.h"

static bool takes_keys(const Game *game, const Button *button, Entity menu, Text team) {
  Entity entity = button->base.entity;
  return button->by_keys && entity_is_inside(game->world, entity, menu) &&
         button_is_ready(game, button, team) && !seat_cannot_see(game, team, entity);
}

static Button *first_in(const Game *game, Entity menu, Text team) {
  Button *button = button_first(game);
  while (button && !takes_keys(game, button, menu, team)) button = button_next(game, button);
  return button;
}

/* What holds the buttons that the keys choose among: the topmost Panel that pauses and has any, or
 * else the whole scene. NO_ENTITY while a dialogue has the keys. */
static Entity find_menu(const Game *game, Text team) {
  Entity menu = WORLD_ROOT;
  for (Panel *panel = panel_first(game); panel; panel = panel_next(game, panel)) {
    Entity entity = panel->base.entity;
    if (panel_pauses(game, entity, panel) && entity_compare_order(game->world, entity, menu) > 0 &&
        first_in(game, entity, team))
      menu = entity;
  }
  const Scripting *scripting = scripting_first(game);
  return scripting && scripting->box.slot && !game_is_paused(game) ? NO_ENTITY : menu;
}

Button *focus_find(const Game *game, Text team) {
  Entity menu = find_menu(game, team);
  if (!menu.slot) return NULL;
  Button *best = NULL;
  for (Button *button = button_first(game); button; button = button_next(game, button)) {
    bool is_better =
        !best || button->focused > best->focused ||
        (button->focused == best->focused &&
         entity_compare_order(game->world, button->base.entity, best->base.entity) < 0);
    if (is_better && takes_keys(game, button, menu, team)) best = button;
  }
  return best;
}

typedef struct {
  Button *button;
  double distance;
} Candidate;

Button *focus_neighbour(const Game *game, const Button *from, Text direction, Text team) {
  Vec2 way = vec2((direction == TEXT_RIGHT) - (direction == TEXT_LEFT),
                  (direction == TEXT_DOWN) - (direction == TEXT_UP));
  Vec2 start = game_shown_pose(game, from->base.entity).origin;
  Entity menu = find_menu(game, team);
  Candidate ahead = {0}, behind = {0};
  for (Button *button = button_first(game); button; button = button_next(game, button)) {
    if (!takes_keys(game, button, menu, team)) continue;
    Vec2 offset = vec2_subtract(game_shown_pose(game, button->base.entity).origin, start);
    double along = vec2_dot(offset, way), aside = fabs(vec2_cross(offset, way));
    if (2 * fabs(along) <= aside) continue;
    /* Straying counts double, so that the focus keeps to its row or column. */
    double distance = along + 2 * aside;
    Candidate *best = along > 0 ? &ahead : &behind;
    if (!best->button || distance < best->distance) *best = (Candidate){button, distance};
  }
  return ahead.button ? ahead.button : behind.button;
}

/* Buttons of other menus keep their mark, so the focus is back there when this one closes. */
void focus_move(Game *game, Button *to, Text team) {
  Entity menu = find_menu(game, team);
  for (Button *button = button_first(game); button; button = button_next(game, button))
    if (takes_keys(game, button, menu, team)) button->focused = button == to;
}
