/* What goes over a stream's scene: a caption, a logo and the brightness. In a playlist they follow
 * the item in view. After a change of settings they fade, by the clock, from the old to the new. */
#pragma once

#include "daemon/signage/sign.h"
#include "daemon/stream/stream_config.h"

enum { SIGN_CAPTION, SIGN_LOGO, SIGN_KINDS };

/* What goes over one scene: a playlist's item, or else the stream's own. */
struct signage_part {
    const void *settings;           /* of that scene */
    struct sign *signs[SIGN_KINDS]; /* or NULL */
    double brightness;
};

/* Only one sign of a kind is in view at a time, so two texts are never mixed. */
struct sign_in_view {
    struct sign *sign; /* holds a reference; or NULL */
    double opacity;    /* before easing */
};

/* Starts as zeros. */
struct signage {
    struct signage_part *parts;
    size_t part_count;
    bool is_film;

    /* Used by the thread that draws frames. */
    struct sign_in_view in_view[SIGN_KINDS];
    double brightness;
    bool is_changing; /* atomic; the latest frame did not yet show the new settings in full */
    bool fades;       /* that change is a fade, and not a cut */
    int64_t drawn_ns;

    struct sign *live;                        /* the latest frame's caption, if that is live */
    const struct scene_instance *live_source; /* of its figures */
    struct figures figures;
    bool scene_has_moved; /* since those were read */
    int64_t figures_due_ns;
};

/* About how much memory a config's signage takes, beyond the text of its keys. */
size_t signage_memory_bytes(const struct stream_config *config);

/* The set of figures that any of a config's captions has. */
unsigned signage_figures(const struct stream_config *config);

/* On the owner's thread. Captions that `running` also has, unless it is NULL, are shared with it.
 * The signage must be finished whether or not this succeeds. */
int signage_init(struct signage *signage, const struct stream_config *config,
                 const struct signage *running, struct sign_owner owner, struct error *err);
void signage_finish(struct signage *signage);

/* The rest is for the thread that draws frames. */

/* Takes over what `previous` has in view, in frames of the same size. Without this, the first frame
 * has the signage in full. */
void signage_fade_from(struct signage *signage, struct signage *previous);

/* Draws over a frame that has the scene's one or two layers. The caption gives way to a result that
 * is shown over those, whose opacity is `covered`. */
void signage_draw(struct signage *signage, const struct compositor_layer *layers, int count,
                  double covered, const struct frame *frame);

/* Whether it needs more frames. */
bool signage_is_fading(const struct signage *signage);

/* Makes the next frame the last of a fade. */
void signage_cut(struct signage *signage);

/* For a stream that stands still: whether a frame would show new figures, or end a change. */
bool signage_needs_redraw(struct signage *signage, struct queue *queue);

/* Whether the latest frame still lacks some of a change. Any thread may ask. */
bool signage_is_changing(const struct signage *signage);
