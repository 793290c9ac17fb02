/* An SDL window that shows one frame, placed by a transform. */
#pragma once

#include <SDL.h>

#include "clients/shared/transform.h"
#include "shimmer.h"

struct window_config {
    struct transform transform;
    bool fullscreen;
    int screen;
};

struct window {
    struct transform transform;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int texture_width, texture_height;
};

/* Opens a window of the frame's size, as far as the desktop allows. Call window_finish() whether or
 * not this succeeds. */
int window_init(struct window *window, const struct window_config *config, struct size frame,
                struct error *err);
void window_finish(struct window *window);

/* Copies a frame into the window's texture. window_present() shows it, and window_unload() frees
 * it. */
int window_load(struct window *window, const struct shimmer_frame *frame, struct error *err);
void window_unload(struct window *window);
void window_present(struct window *window);

/* Returns the place in the frame that a point of the window shows. */
struct frame_place window_locate(const struct window *window, struct fraction point);

void window_toggle_fullscreen(struct window *window);

/* Inhibits the screen saver, or allows it. */
void window_keep_awake(bool awake);
