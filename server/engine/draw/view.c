/* A list is built in two walks of the tree. The first keeps nothing, and finds the camera and how
 * far the scene reaches. The second keeps what is in view, so a list's size follows the picture
 * and not the scene. */
#include "engine/draw/view.h"

#include <assert.h>

#include "engine/draw/gestures.h"
#include "engine/game/component_api.h"

/* Painters can't place what lies further out than this, in units. */
static const double FARTHEST = 1e12;

static bool is_placeable(Rect box) {
  return fabs(box.min.x) < FARTHEST && fabs(box.min.y) < FARTHEST && fabs(box.max.x) < FARTHEST &&
         fabs(box.max.y) < FARTHEST;
}

static void extend(bool *has, Rect *all, Rect box) {
  if (!is_placeable(box)) return;
  *all = *has ? rect_union(*all, box) : box;
  *has = true;
}

static bool is_in_view(const DrawList *list, Rect box, double slack) {
  return is_placeable(box) && rect_intersects(rect_expanded(box, slack), list->area);
}

static void tint_item(DrawItem *item, Color tint) {
  switch (item->kind) {
  case ITEM_TEXT:
    item->text.color = color_multiply(item->text.color, tint);
    item->text.outline = color_multiply(item->text.outline, tint);
    break;
  case ITEM_PICTURE: item->picture.tint = color_multiply(item->picture.tint, tint); break;
  case ITEM_TILES: item->tiles.tint = color_multiply(item->tiles.tint, tint); break;
  default:
    item->shape.paint.fill = color_multiply(item->shape.paint.fill, tint);
    item->shape.paint.stroke = color_multiply(item->shape.paint.stroke, tint);
  }
}

/* Gives an item what its entity's hooks asked for. Returns whether it can be seen. */
static bool place_item(DrawList *list, DrawItem *item, DrawnEntity *drawn) {
  const InheritedStyle *style = &list->current.style;
  if (!item->has_order) item->order = list->current.order;
  item->lift = style->lift;
  if (item->layer != LAYER_OVERLAY) tint_item(item, style->tint);
  if (item->layer == LAYER_SCREEN) return true;

  item->transform = affine_combine(style->to_world, item->transform);
  Rect box = affine_bounds(item->transform, item_bounds(item));
  if (item->layer == LAYER_WORLD) {
    extend(&drawn->is_drawn, &drawn->bounds, box);
    if (item->kind == ITEM_TEXT && !drawn->says) drawn->says = item->text.chars;
  }
  if (list->is_measuring) return false;
  /* Outlines, wide letters and tall tiles reach beyond the box. */
  return item->kind == ITEM_TILES || is_in_view(list, box, 0.25 * vec2_length(rect_size(box)));
}

static size_t item_limit(const DrawList *list) {
  return list->options.is_preview ? PREVIEW_ITEMS : MAX_DRAW_ITEMS;
}

static void place_items(DrawList *list, size_t first, DrawnEntity *drawn) {
  size_t kept = first;
  for (size_t i = first; i < list->items.count; i++) {
    DrawItem *item = &list->items.items[i];
    if (!place_item(list, item, drawn) || list->is_measuring) continue;
    if (kept >= item_limit(list) && item->layer != LAYER_SCREEN) {
      list->left_out++;
      continue;
    }
    item->sequence = (uint32_t)kept;
    list->items.items[kept++] = *item;
  }
  list->items.count = kept;
}

static void reset_pen(DrawList *list) {
  memset(&list->pen, 0, sizeof list->pen);
  list->pen.transform = AFFINE_IDENTITY;
}

static void run_hooks(DrawList *list, const Game *game, Entity entity) {
  each_component (component, game->world, entity) {
    const Hooks *hooks = &component_type(game->world, component)->hooks;
    if (!hooks->draw) continue;
    reset_pen(list);
    hooks->draw(game, component, list);
  }
}

/* Its areas where they show, which a pin may have changed, or else its position. */
static Rect undrawn_bounds(const DrawList *list, const Game *game, const DrawnEntity *drawn) {
  Rect bounds = rect_at(drawn->position);
  bool has_area = false;
  each_component (component, game->world, drawn->entity) {
    const Hooks *hooks = &component_type(game->world, component)->hooks;
    if (hooks->area)
      extend(&has_area, &bounds,
             affine_bounds(list->current.style.to_world, hooks->area(game, component)));
  }
  return bounds;
}

static void note_entity(DrawList *list, const Game *game, DrawnEntity *drawn, bool is_in_focus) {
  const World *world = game->world;
  if (!drawn->is_drawn) drawn->bounds = undrawn_bounds(list, game, drawn);

  if (list->is_measuring) {
    bool has_size = !vec2_equal(drawn->bounds.min, drawn->bounds.max);
    /* The view must not follow what is lifted while it moves. */
    bool is_carried =
        list->current.style.lift == LIFT_MOVING || list->current.style.lift == LIFT_HELD;
    if (has_size && !is_carried) extend(&list->found.has_drawn, &list->found.drawn, drawn->bounds);
    if (is_in_focus && has_size) extend(&list->found.has_focus, &list->found.focus, drawn->bounds);
    arena_reset(&list->arena);
  } else if (is_in_view(list, drawn->bounds, 0) && list->entities.count < item_limit(list)) {
    drawn->parent = entity_parent(world, drawn->entity).id;
    drawn->name = arena_string(&list->arena, entity_name(world, drawn->entity));
    drawn->is_clickable |= entity_has_any(world, drawn->entity, game->engine->clickable);
    array_push(&list->entities, *drawn);
  }
}

/* Puts a pinned entity where it shows. False where this walk leaves it out, for it has no say in
 * the area that it is pinned to. A picture that is focused on it shows it where it stands. */
static bool follow_pin(DrawList *list, const Game *game, Entity entity, InheritedStyle *style) {
  const World *world = game->world;
  const Component *component = component_find_in(world, entity, game->engine->with.pin, 0);
  if (!component) return true;
  Entity focus = list->options.focus;
  if (entity_exists(world, focus) && entity_is_inside(world, focus, entity)) return true;
  if (list->is_measuring) {
    style->to_world.origin = vec2(0, 0);
    return entity_equal(entity, list->measured);
  }
  Pin pin = {list->area};
  component_type(world, component)->hooks.pin(game, component, &pin);
  style->to_world = pin.pose;
  style->is_flipped = false;
  style->lift = MAX(style->lift, LIFT_PINNED);
  list->has_pins = true;
  return true;
}

static void visit(DrawList *list, const Game *game, Entity entity, InheritedStyle style,
                  bool is_in_focus) {
  const World *world = game->world;
  if (!entity_is_active(world, entity)) return;
  if (!entity_node(world, entity)->visible && !list->counts_hidden) return;

  DrawnEntity drawn = {.entity = entity, .parent_to_world = style.to_world};
  style_move(&style, entity_to_parent(world, entity));
  if (!follow_pin(list, game, entity, &style)) return;
  drawn.position = style.to_world.origin;
  is_in_focus = is_in_focus || entity_equal(entity, list->options.focus);

  memset(&list->current, 0, sizeof list->current);
  list->current.entity = entity;
  list->current.style = style;
  size_t first_item = list->items.count, first_chosen = list->chosen.count;
  run_hooks(list, game, entity);
  reset_pen(list);
  drawn.is_clickable = gestures_draw_entity(list, game);
  bool covers = game_covers_inside(game, entity);
  place_items(list, first_item, &drawn);
  if (!entity_is_root(entity)) note_entity(list, game, &drawn, is_in_focus);

  style = list->current.style;
  if (!covers && !list->current.skips_children) {
    each_child (child, world, entity) visit(list, game, child, style, is_in_focus);
  } else if (!covers) {
    for (size_t i = first_chosen, end = list->chosen.count; i < end; i++)
      visit(list, game, list->chosen.items[i], style, is_in_focus);
  }
  list->chosen.count = first_chosen;
}

static void walk(DrawList *list, const Game *game, Entity top) {
  InheritedStyle style = {AFFINE_IDENTITY, COLOR_WHITE, LIFT_NONE, list->is_flipped};
  if (style.is_flipped) style.to_world.origin.y = 2 * list->found.centre.y;
  visit(list, game, top, style, false);
}

/* Choosing the area. */

static Rect with_margin(Rect box, double fraction, double least_side) {
  Vec2 size = rect_size(box);
  double margin = 2 * fraction * fmax(size.x, size.y);
  return rect_around(rect_centre(box),
                     vec2(fmax(size.x + margin, least_side), fmax(size.y + margin, least_side)));
}

static Rect focus_area(DrawList *list, const Game *game) {
  Entity focus = list->options.focus;
  if (list->found.has_focus) return with_margin(list->found.focus, 0.15, 3);
  Rect box;
  if (!game_bounds(game, focus, &box))
    box = rect_around(entity_world_position(game->world, focus), vec2(0, 0));
  return with_margin(box, 0.15, 8);
}

/* The part of the world that must be in the picture, and the proportions that suit it. */
static Rect wanted_area(DrawList *list, const Game *game, double *aspect) {
  const double wide = (double)SCREEN_WIDTH / SCREEN_HEIGHT;
  Rect box = rect_around(vec2(0, 0), vec2(SCREEN_WIDTH, SCREEN_HEIGHT));
  bool is_exact = false;
  if (list->options.has_area) {
    box = list->options.area;
    is_exact = true;
  } else if (entity_exists(game->world, list->options.focus)) {
    box = focus_area(list, game);
  } else if (list->found.has_camera) {
    double height = 2 * list->found.half_height;
    box = rect_around(list->found.centre, vec2(height * list->stretch * wide, height));
  } else if (list->found.has_frame) {
    box = list->found.frame;
    is_exact = true;
  } else if (list->found.has_drawn) {
    box = with_margin(list->found.drawn, 0.03, 4);
  }
  Vec2 size = rect_size(box);
  if (!is_placeable(box) || !(size.x > 1e-9 && size.y > 1e-9)) {
    size = vec2(SCREEN_WIDTH, SCREEN_HEIGHT);
    box = rect_around(vec2(0, 0), size);
  }
  *aspect = size.x / (size.y * list->stretch);
  if (!is_exact) *aspect = fmin(fmax(*aspect, 1), wide);
  return box;
}

static void choose_area(DrawList *list, const Game *game) {
  double aspect;
  Rect wanted = wanted_area(list, game, &aspect);
  list->width = MAX(list->options.width, 1);
  list->height = list->options.height;
  if (!list->height) list->height = MAX(clamp_to_int(list->width / aspect + 0.5), 1);

  Vec2 size = rect_size(wanted);
  double units =
      fmax(size.x / list->width, size.y * list->stretch / list->height); /* across a pixel */
  size = vec2(list->width * units, list->height * units / list->stretch);
  list->area = rect_around(rect_centre(wanted), size);
}

/* The first walk. A frame may ask for it, and what the hooks read is then no read of the rules. */
static void measure(DrawList *list, const Game *game, Entity top) {
  World *world = game->world;
  Reads *reads = world->reads;
  assert(!world->is_being_measured);
  world->reads = NULL;
  world->is_being_measured = true;
  list->measured = top;
  list->content = game->content;
  list->viewer = game->viewer;
  list->background = DEFAULT_BACKGROUND;
  list->stretch = 1;
  list->is_measuring = true;
  walk(list, game, top);
  world->is_being_measured = false;
  world->reads = reads;
}

Rect view_own_area(const Game *game) {
  DrawList list = {.options.width = DEFAULT_VIEW_WIDTH};
  measure(&list, game, WORLD_ROOT);
  choose_area(&list, game);
  Rect area = list.area;
  view_free(&list);
  return area;
}

Rect view_measure(const Game *game, Entity entity) {
  DrawList list = {.counts_hidden = true};
  measure(&list, game, entity);
  Rect box = list.found.drawn;
  view_free(&list);
  return box;
}

void view_build(DrawList *list, const Game *game, const ViewOptions *options) {
  assert(!list->items.count && !list->entities.count);
  list->options = *options;
  measure(list, game, WORLD_ROOT);
  choose_area(list, game);
  list->is_measuring = false;
  list->is_flipped &= !entity_exists(game->world, options->focus); /* that was found unflipped */
  gestures_gather(list, game);
  walk(list, game, WORLD_ROOT);
  gestures_draw_buttons(list, game);
  list->fade = color_faded(game->state.fade.color, game_fade_level(game));
  view_sort(list);
}

void view_free(DrawList *list) {
  array_free(&list->items);
  array_free(&list->entities);
  array_free(&list->lights);
  array_free(&list->chosen);
  map_free(&list->gestures);
  arena_free(&list->arena);
  *list = (DrawList){0};
}

void view_begin_overlay(DrawList *list) {
  assert(!list->is_measuring);
  memset(&list->current, 0, sizeof list->current);
  reset_pen(list);
  list->pen.layer = LAYER_OVERLAY;
}

static int compare_items(const void *first, const void *second) {
  const DrawItem *a = first, *b = second;
  if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
  if (a->layer != LAYER_OVERLAY) {
    if (a->lift != b->lift) return a->lift < b->lift ? -1 : 1;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
  }
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void view_sort(DrawList *list) {
  if (!list->items.count) return;
  qsort(list->items.items, list->items.count, sizeof(DrawItem), compare_items);
}

Affine view_to_pixels(const DrawList *list) {
  double across = view_scale(list), down = across * list->stretch;
  return (Affine){{across, 0}, {0, down}, {-list->area.min.x * across, -list->area.min.y * down}};
}

Affine view_item_to_pixels(const DrawList *list, const DrawItem *item) {
  if (item->layer != LAYER_SCREEN) return affine_combine(view_to_pixels(list), item->transform);
  double scale = fmin((double)list->width / SCREEN_WIDTH, (double)list->height / SCREEN_HEIGHT);
  Vec2 anchor = vec2(item->anchor.x * list->width, item->anchor.y * list->height);
  return affine_combine((Affine){{scale, 0}, {0, scale}, anchor}, item->transform);
}
