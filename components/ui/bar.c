/* Bar: shows how full something is. */
#include "generated/bar.h"

#include "engine/draw/draw.h"

void bar_update(Game *game, Entity self, Bar *bar) {
  if (!bar->output && !bar->track.name) {
    component_sleep(game->world, &bar->base);
    return;
  }
  Output output;
  double value = 0;
  if (output_follow(game, self, &bar->track, bar->output, &bar->tracked, &output)) {
    double full = 0;
    value_as_number(output_read(game->world, output), &value);
    if (value_as_number(output_out_of(game->world, output), &full) && full > 0) bar->max = full;
  }
  bar->value = value;
}

void bar_start(Game *game, Entity self, Bar *bar) { bar_update(game, self, bar); }

void bar_changed(Game *game, Entity self, Bar *bar, int property) {
  bar->tracked = (OutputLink){0};
}

double bar_get_fraction(const Game *game, Entity self, const Bar *bar) {
  return bar->max > 0 ? MIN(MAX(bar->value / bar->max, 0), 1) : 0;
}

Rect bar_area(const Game *game, Entity self, const Bar *bar) {
  return rect_around(vec2(0, 0), bar->size);
}

void bar_draw(const Game *game, Entity self, const Bar *bar, DrawList *list) {
  Rect box = bar_area(game, self, bar);
  double corner = rect_size(box).y * 0.3, fraction = bar_get_fraction(game, self, bar);
  draw_box(list, box, corner, (Paint){.fill = bar->background});
  box.max.x = box.min.x + rect_size(box).x * fraction;
  if (fraction > 0) draw_box(list, box, corner, (Paint){.fill = bar->fill});
}
