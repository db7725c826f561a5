/* A guess turns a copy of a game into one that a team could not tell from it: hidden cards are
 * dealt again, secrets are made up, and the generator is new. A bot that simulates only in guesses
 * can't peek. */
#pragma once

#include "engine/game/game.h"

struct Secrecy {
  Text team; /* empty for the person at the keyboard */
  bool has_secrets;
  bool peeks; /* some of them can't be made up, and stay as they are in a guess */
};

Secrecy game_secrecy(const Game *game, Text team);

/* Set `team`, and use it for any number of guesses. */
struct Guess {
  Text team;
  Map stand_ins;  /* from the id of a hidden entity to that of the one which now has its place */
  bool has_dealt; /* a hook has dealt for all the hidden entities */
};

void guess_make(Guess *guess, Game *copy, uint64_t seed);

/* What lies, after the latest guess, where an entity lay before. */
Entity guess_stand_in(const Guess *guess, const World *world, Entity entity);

void guess_free(Guess *guess);
