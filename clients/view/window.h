/* An SDL window that holds one picture, scaled to fit. */
#pragma once

#include <SDL.h>

#include "common/error.h"
#include "shimmer.h"

struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int texture_width, texture_height;
};

/* The window takes the picture's size, as far as the desktop allows. It must be finished whether
 * or not this succeeds. */
int window_init(struct window *window, int width, int height, bool fullscreen, struct error *err);
void window_finish(struct window *window);

/* Takes a copy of a frame, without showing it yet. */
int window_load(struct window *window, const struct shimmer_frame *frame, struct error *err);
void window_present(struct window *window);

void window_toggle_fullscreen(struct window *window);
