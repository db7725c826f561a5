/* Timer: sends its message each time its seconds run out. */
#include "generated/timer.h"

void timer_start(Game *game, Entity self, Timer *timer) {
  if (timer->time_left == 0) timer->time_left = timer->seconds;
}

void timer_changed(Game *game, Entity self, Timer *timer, int property) {
  if (property == TIMER_SECONDS) timer->time_left = timer->seconds;
}

void timer_update(Game *game, Entity self, Timer *timer) {
  if (!timer->running) component_sleep(game->world, &timer->base);
  if (!timer->running || !countdown(game, &timer->time_left)) return;
  game_note(game, "its %g seconds ran out", timer->seconds);
  count_up(&timer->beats);
  timer->time_left = timer->seconds;
  timer->running = timer->repeat;
  game_send(game, self, timer->message, value_number(timer->beats));
}

void timer_do_start(Game *game, Entity self, Timer *timer) { timer->running = true; }

void timer_do_stop(Game *game, Entity self, Timer *timer) { timer->running = false; }

void timer_do_restart(Game *game, Entity self, Timer *timer) {
  timer->time_left = timer->seconds;
  timer->running = true;
}
