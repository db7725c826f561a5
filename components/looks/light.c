/* Light: a pool of light under a Camera's ambient darkness. */
#include "generated/light.h"

#include "components/looks/noise.h"
#include "engine/check/checker.h"
#include "engine/draw/draw.h"

static const double FLICKERS_A_SECOND = 9;

void light_lint(const Game *game, Entity self, const Light *light, Checker *checker) {
  for (const Camera *camera = camera_first(game); camera; camera = camera_next(game, camera))
    if (camera->ambient != COLOR_WHITE) return;
  if (light != light_first(game)) return; /* once is enough */
  checker_report(checker,
                 (Problem){SEVERITY_WARNING, "light_without_darkness",
                           .site = checker_site_of(checker, &light->base, NULL)},
                 "A Light shows only in the dark. Give a Camera an `ambient` such as \"#303050\".");
}

void light_draw(const Game *game, Entity self, const Light *light, DrawList *list) {
  double time = game->world->state.frame * game->dt * FLICKERS_A_SECOND;
  double dip = light->flicker * (noise_at(self.id, time) + 1) / 2;
  draw_light(list, light->offset, light->radius * (1 - dip / 3),
             color_faded(light->color, 1 - dip / 2));
}
