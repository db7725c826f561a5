/* Sets an entity's properties from a table's row. A RowPlan binds columns to properties once. A row
 * is read whole before anything is set, so a bad cell changes nothing. */
#pragma once

#include "engine/game/component_api.h"

typedef struct Binding Binding;

typedef struct {
  const Table *table;
  const World *world; /* NULL for an entity that has only the `added` components */
  Entity entity;      /* whose components the columns set, as its TableValues' `sets` says */
  TypeSet added;      /* components that it will have been given by then */
  int unused[2];      /* columns, counted from 1, that mean something else and set nothing */

  Binding *bindings; /* the rest is filled by `row_plan_make` */
  size_t count, capacity;
} RowPlan;

/* Fails on a line of `sets` that names no property, or no column. */
bool row_plan_make(RowPlan *plan, Check *check);

/* The row's values, in scratch memory. NULL, with an error that names the cell, on a bad one. */
const Value *row_plan_read(const RowPlan *plan, int row, Check *check);

bool row_plan_uses(const RowPlan *plan, int column);

/* Warns of each picture or sound in the row that can't be drawn or played. `reported` holds the
 * names that were warned of before. Past a number of them, it says once that there are more. */
void row_plan_check_media(const RowPlan *plan, int row, Map *reported, Check *check);

/* `entity` is the plan's own, or a copy of it. */
void row_plan_apply(const RowPlan *plan, const Value *values, World *world, Entity entity);
