/* The keys of the Life scene, and how they are checked, changed and resumed. */
#pragma once

#include "daemon/life/unbounded.h"
#include "daemon/render/palette.h"
#include "daemon/scenes/scene.h"

enum { CELL_PIXELS_MAX = 1024 };

struct life_settings {
    struct board_config config;
    double cell, zoom, speed, trail, glow;
    struct position view;
    bool follow, reseed;
    struct palette palette;
    uint32_t background;

    bool shows_states; /* in the colours of the rule, in place of the palette */
    bool has_view;
    struct life_framing framing; /* of a board */
};

extern const struct param life_params[];

/* A cell's side in pixels, where nothing else decides. */
int life_usual_cell(struct size frame);

/* These are the scene's hooks of the same names. */
int life_validate(void *values, const json_t *given, struct size size, struct error *err);
int life_complete_changes(json_t *changes);
int life_describe_start(const void *values, json_t *starts);
bool life_resume_keys(const struct stream_config *running, const struct stream_config *configured,
                      json_t *changes);

/* For `changes` that hold a new pattern, which has been parsed into `pattern`: resets the stream's
 * keys that the file overrides or makes meaningless. Returns 0 or -ENOMEM. */
int life_scene_reset_keys(const struct pattern *pattern, json_t *changes);
