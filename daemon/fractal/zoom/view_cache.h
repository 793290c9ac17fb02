/* The pictures from which a freely moving view is drawn. Each frame reprojects those at hand, the
 * finer over the coarser. Meanwhile a thread of the lowest priority renders what is missing: a
 * quick preview with a margin, a much wider backdrop and, once the view rests, ever sharper
 * pictures.
 *
 * The manager creates and destroys a cache. The other functions are for the frame thread, and never
 * wait. Textures are allocated by the rendering thread, when they are first needed. */
#pragma once

#include "daemon/fractal/zoom/keyframe_renderer.h"

struct view_cache;

size_t view_cache_memory_bytes(const struct tour_config *config);

/* Returns NULL if memory runs out. */
struct view_cache *view_cache_create(struct backend *backend, struct queue *queue,
                                     const struct tour_config *config);

/* Joins the thread. Accepts NULL. */
void view_cache_destroy(struct view_cache *cache);

/* Pictures in another style or for another size stay until they are replaced. Borrowed ones are
 * given up if the size changes. */
void view_cache_configure(struct view_cache *cache, const struct fractal_style *style,
                          struct size frame);

/* Forgets every picture, and stops rendering. */
void view_cache_clear(struct view_cache *cache);

/* Starts an empty cache at a viewpoint, with the two layers in which a tour is showing it. Their
 * textures are borrowed. If a layer shows somewhere else, `foreign` is its index; otherwise -1. */
void view_cache_start(struct view_cache *cache, const struct viewpoint *viewpoint,
                      const struct layer layers[2], int foreign);

bool view_cache_is_empty(const struct view_cache *cache);

/* Whether a borrowed texture is still in use. */
bool view_cache_is_borrowing(const struct view_cache *cache);

/* Takes in a finished picture, fades pictures in and out, and asks for the next one. */
void view_cache_step(struct view_cache *cache, const struct view *view, double elapsed);

/* For a view that time does not pass for: replaces outdated pictures, without a fade. Returns true
 * when it has. */
bool view_cache_refresh(struct view_cache *cache, const struct view *view);

/* Gives a viewpoint the iterations and the colours of the picture in the middle of the frame.
 * Returns that picture's pixels for each of the frame's, up to 1. */
double view_cache_describe(const struct view_cache *cache, struct viewpoint *viewpoint);

enum { VIEW_CACHE_LAYERS_MAX = 9 };

/* Lists the layers that show a view, for reproject_draw(), and returns how many there are. */
int view_cache_layers(const struct view_cache *cache, const struct view *view,
                      struct cropped_layer *layers);
