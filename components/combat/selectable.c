/* Selectable: a unit that one click picks, and the next sends to a cell or at a foe. */
#include "generated/selectable.h"

#include "components/combat/combat.h"
#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/movement/walks.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"

#define MARK_COLOR ((Color)0xFFE27AFF)

void selectable_start(Game *game, Entity self, Selectable *selectable) {
  if (!grid_movement_of(game, self))
    component_add(game->world, self, engine_type(game->engine, TYPE_GRID_MOVEMENT), NULL);
}

Rect selectable_area(const Game *game, Entity self, const Selectable *selectable) {
  return rect_around(vec2(0, 0), vec2(1, 1));
}

/* Whether a person of `team` (empty for any) could give the unit an order now. */
static bool awaits_orders(const Game *game, Entity self, Text team) {
  return player_has_control(game) && act_concerns(game, team, entity_team(game->world, self)) &&
         turns_may_act(game, self) && !turns_is_computer(game, self) && game_shows(game, self);
}

/* The unit's own cell comes first. */
static PointSpan cells_in_range(const Game *game, const Selectable *selectable) {
  const GridMovement *grid = grid_movement_of(game, selectable->base.entity);
  if (!grid) return (PointSpan){0};
  CellSearch cells = cells_search(game, grid, vec2(0, 0));
  cells_limit(&cells, selectable->move_range);
  cells.search.arrives = NULL;
  return path_flood(&cells.search);
}

static Verdict strike(Game *game, Entity self, Entity foe) {
  const char *name = entity_label(game->world, self);
  Attack *attack = attack_of(game, self);
  if (!attack) return act_refuse(game, "%s has no Attack.", name);
  if (walks_has(game, self)) return act_refuse(game, "%s is still on its way.", name);
  if (!target_is_in_reach(game, self, foe))
    return act_refuse(game, "%s is out of %s's range of %g.", entity_label(game->world, foe), name,
                      attack->range);
  if (!combat_is_ready(game, attack->cooldown_left))
    return combat_refuse_cooling(game, self, attack->cooldown_left);
  attack->cooldown_left = 0;
  attack_swing_at(game, attack, foe);
  return VERDICT_TAKEN;
}

static Entity foe_clicked(Game *game, Entity self, const Act *act) {
  if (act->entity.slot) return target_is_foe(game, self, act->entity) ? act->entity : NO_ENTITY;
  CellFrame frame = cells_at(game, grid_place_of(game, self));
  EntitySpan near =
      space_gather(game, SHAPE_DAMAGEABLE, rect_around(act->position, vec2_scale(frame.size, 4)));
  for (size_t i = 0; i < near.count; i++)
    if (vec2_equal(cell_of(frame, grid_place_of(game, near.items[i])),
                   cell_of(frame, act->position)) &&
        target_is_foe(game, self, near.items[i]))
      return near.items[i];
  return NO_ENTITY;
}

static Verdict select_unit(Game *game, Entity self, Selectable *selectable, const Act *act) {
  Text team = entity_team(game->world, self);
  if (!act_concerns(game, act->team, team) || turns_is_computer(game, self))
    return act_refuse(game, "%s is another team's.", entity_label(game->world, self));
  if (!player_has_control(game)) return act_refuse(game, "Player control is off.");
  if (!turns_may_act(game, self)) return turns_refuse(game, self);
  for (Selectable *other = selectable_first(game); other; other = selectable_next(game, other))
    if (other->is_selected &&
        text_same(game->texts, team, entity_team(game->world, other->base.entity)))
      other->is_selected = false;
  selectable->is_selected = true;
  return VERDICT_TAKEN;
}

/* A click on a foe is the selected unit's, whether or not it can reach. But with no turns both
 * sides await orders at once, and then a click beyond its reach selects. */
static bool is_under_attack(Game *game, Entity self, const Act *act) {
  bool could_be_selected = awaits_orders(game, self, act->team);
  for (Selectable *other = selectable_first(game); other; other = selectable_next(game, other))
    if (other->is_selected && awaits_orders(game, other->base.entity, act->team) &&
        entity_team(game->world, self) &&
        (could_be_selected ? target_is_in_reach(game, other->base.entity, self)
                           : target_is_foe(game, other->base.entity, self)))
      return true;
  return false;
}

static bool is_control(const Game *game, Entity entity) {
  return entity.slot && entity_has_any(game->world, entity, game->engine->clickable);
}

Verdict selectable_act(Game *game, Entity self, Selectable *selectable, const Act *act) {
  if (act->type != ACT_CLICK) return VERDICT_IGNORED;
  if (entity_equal(act->entity, self))
    return is_under_attack(game, self, act) ? VERDICT_IGNORED
                                            : select_unit(game, self, selectable, act);
  if (!selectable->is_selected || !awaits_orders(game, self, act->team)) return VERDICT_IGNORED;

  Entity foe = foe_clicked(game, self, act);
  if (foe.slot && (entity_team(game->world, foe) || !selectable_of(game, foe)))
    return strike(game, self, foe);
  return is_control(game, act->entity)
             ? VERDICT_IGNORED
             : walks_order(game, self, act->position, selectable->move_range);
}

static void offer_click(Moves *moves, Entity entity, Vec2 position) {
  array_push(&moves->acts, (Act){ACT_CLICK, moves->team, .entity = entity, .position = position,
                                 .has_position = !entity.slot});
}

void selectable_moves(const Game *game, Entity self, const Selectable *selectable, Moves *moves) {
  if (!awaits_orders(game, self, moves->team) || walks_has(game, self)) return;
  if (!selectable->is_selected) {
    offer_click(moves, self, vec2(0, 0));
    return;
  }
  const Attack *attack = attack_of(game, self);
  EntitySpan foes = attack && combat_is_ready(game, attack->cooldown_left)
                        ? attack_foes_in_range(game, attack)
                        : (EntitySpan){0};
  for (size_t i = 0; i < foes.count; i++) offer_click(moves, foes.items[i], vec2(0, 0));
  PointSpan cells = cells_in_range(game, selectable);
  for (size_t i = 1; i < cells.count; i++) offer_click(moves, NO_ENTITY, cells.items[i]);
}

void selectable_draw(const Game *game, Entity self, const Selectable *selectable, DrawList *list) {
  if (!selectable->is_selected || !awaits_orders(game, self, draw_viewer(list))) return;
  draw_box(list, selectable_area(game, self, selectable), 0.15,
           (Paint){.stroke = MARK_COLOR, .width = 0.06});
  if (walks_has(game, self)) return;
  Vec2 place = entity_world_position(game->world, self),
       size = vec2_scale(cells_at(game, place).size, 0.86);
  target_draw_unscaled(game, self, list);
  PointSpan cells = cells_in_range(game, selectable);
  for (size_t i = 1; i < cells.count; i++)
    draw_box(list, rect_around(vec2_subtract(cells.items[i], place), size), 0.1,
             (Paint){.fill = color_faded(MARK_COLOR, 0.22)});
}
