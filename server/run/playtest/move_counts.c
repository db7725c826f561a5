#include "run/playtest/move_counts.h"

#include "engine/game/component_api.h"

void move_counts_note(MoveCounts *counts, const Game *game, const Act *act, size_t index) {
  if (act->type == ACT_RELEASE) return;
  Text name = act->value.kind == VALUE_TEXT ? act->value.text : act->name;
  if (act->type == ACT_MOVE)
    name = act->name;
  else if (entity_exists(game->world, act->entity))
    name = entity_node(game->world, act->entity)->name;
  uint32_t place = map_get(&counts->kind_by_name[act->type], name + 1);
  if (!place) {
    Buffer words = {0};
    buffer_format(&words, "%s%s%.100s", act_type_name(act->type), name ? " " : "",
                  game_chars(game, name));
    array_push(&counts->kinds, (MoveKind){buffer_take(&words)});
    place = (uint32_t)counts->kinds.count;
    map_set(&counts->kind_by_name[act->type], name + 1, place);
  }
  MoveKind *kind = &counts->kinds.items[place - 1];
  if (kind->last_game != index + 1)
    array_push(&counts->pending, (MadeMove){(uint32_t)index, place - 1});
  kind->last_game = index + 1;
}

void move_counts_settle(MoveCounts *counts, const Playtest *playtest, size_t end) {
  size_t outcomes = playtest_plan_count(playtest, "until") + 1, settled = 0;
  while (counts->counts.count < counts->kinds.count * outcomes) array_push(&counts->counts, 0);
  for (; settled < counts->pending.count && counts->pending.items[settled].game < end; settled++) {
    MadeMove made = counts->pending.items[settled];
    int32_t outcome = playtest->games.items[made.game].outcome;
    counts->counts.items[made.kind * outcomes + (size_t)(outcome + 1)]++;
  }
  if (!settled) return;
  counts->pending.count -= settled;
  memmove(counts->pending.items, counts->pending.items + settled,
          counts->pending.count * sizeof(MadeMove));
}

void move_counts_forget_texts(MoveCounts *counts) {
  for (size_t i = 0; i < COUNT_OF(counts->kind_by_name); i++) map_free(&counts->kind_by_name[i]);
}

void move_counts_end(MoveCounts *counts, Playtest *playtest) {
  size_t outcomes = playtest_plan_count(playtest, "until") + 1;
  for (size_t i = 0; i < counts->counts.count; i++)
    if (counts->counts.items[i])
      playtest_count_move(playtest, counts->kinds.items[i / outcomes].name,
                          (int32_t)(i % outcomes) - 1, counts->counts.items[i]);
  array_each (kind, &counts->kinds) free(kind->name);
  array_free(&counts->kinds);
  array_free(&counts->pending);
  array_free(&counts->counts);
  move_counts_forget_texts(counts);
}
