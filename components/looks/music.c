/* Music: says which sound should be looping. Whoever shows the game plays it. */
#include "generated/music.h"

#include "engine/draw/draw.h"

void music_start(Game *game, Entity self, Music *music) {
  game_need_media(game, self, music->sound);
  component_sleep(game->world, &music->base);
}

void music_changed(Game *game, Entity self, Music *music, int property) {
  if (property == MUSIC_SOUND) game_need_media(game, self, music->sound);
}

void music_do_play(Game *game, Entity self, Music *music) { music->playing = true; }

void music_do_stop(Game *game, Entity self, Music *music) { music->playing = false; }

void music_draw(const Game *game, Entity self, const Music *music, DrawList *list) {
  const Panel *panel = panel_of(game, self);
  if (!music->playing || (panel && !panel->open)) return;
  draw_music(list, (DrawMusic){game_chars(game, music->sound), music->volume, music->fade});
}
