/* TableValues: sets its entity's properties from a table's row. */
#include "generated/table_values.h"

#include "components/tables/table_row.h"

/* NULL on an error. */
static const Value *read_row(const TableValues *source, RowPlan *plan, Check *check) {
  const World *world = check->world;
  Entity self = source->base.entity;
  const Asset *asset =
      content_find(check->content, ASSET_TABLE, world_chars(world, source->table), check->error);
  check->property = "table";
  if (!asset) return NULL;
  *plan = (RowPlan){.table = asset->table, .world = world, .entity = self};
  check->property = "sets";
  if (!row_plan_make(plan, check)) return NULL;
  check->property = "row";
  const char *name = source->row ? world_chars(world, source->row) : entity_name(world, self);
  int row = table_row(plan->table, name, check->error);
  if (row < 0) return NULL;
  if (check->warn) {
    Map reported = {0};
    row_plan_check_media(plan, row, &reported, check);
    map_free(&reported);
  }
  return row_plan_read(plan, row, check);
}

static void apply(Game *game, TableValues *source) {
  if (!source->table) return;
  Error error;
  Check check = game_check(game, &error);
  RowPlan plan;
  const Value *values = read_row(source, &plan, &check);
  if (values)
    row_plan_apply(&plan, values, game->world, source->base.entity);
  else
    game_fail(game, &source->base, &check);
}

bool table_values_check(const Game *game, Entity self, const TableValues *source, Check *check) {
  return !source->table || read_row(source, &(RowPlan){0}, check);
}

void table_values_start(Game *game, Entity self, TableValues *source) {
  if (!source->is_applied) apply(game, source);
}

void table_values_changed(Game *game, Entity self, TableValues *source, int property) {
  apply(game, source);
}
