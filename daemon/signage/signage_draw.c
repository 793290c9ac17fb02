/* Drawing a stream's signage, frame by frame. */
#include <time.h>

#include "common/clock.h"
#include "daemon/scenes/scene_instance.h"
#include "daemon/signage/signage.h"
#include "gpu/stamp.h"

#define SIGN_FADE_SECONDS 0.4       /* out, and as long again for the next one to come in */
#define BRIGHTNESS_FADE_SECONDS 1.5 /* from black to full */
#define FIGURES_INTERVAL_NS (NS_PER_S / 5)

/* Figures may take one part in this many of the time. If they are slow to read or to lay out, as
 * with a huge board or a huge caption, they are brought up to date less often. */
enum { FIGURES_TIME_SHARE = 10 };

void signage_fade_from(struct signage *signage, struct signage *previous)
{
    for (int kind = 0; kind < SIGN_KINDS; kind++)
        SWAP(signage->in_view[kind], previous->in_view[kind]);
    signage->brightness = previous->brightness;
    signage->drawn_ns = previous->fades ? previous->drawn_ns : monotonic_ns();
    signage->fades = true;
}

/* Live figures */

static void request_figures(struct signage *signage, struct queue *queue)
{
    int64_t start_ns = monotonic_ns();
    if (!signage->is_film && start_ns < signage->figures_due_ns)
        return;
    const struct scene_instance *source = signage->live_source;
    unsigned wanted = sign_figures(signage->live);
    if (wanted & ~(unsigned)FIGURE_CLOCK && signage->scene_has_moved)
        source->scene->read_figures(source->state, queue, wanted, &signage->figures);
    signage->scene_has_moved = false;
    signage->figures.minute = wanted & FIGURE_CLOCK ? time(NULL) / 60 : 0;
    int64_t taken_ns = monotonic_ns() - start_ns + sign_layout_ns(signage->live);
    sign_request(signage->live, &signage->figures);
    signage->figures_due_ns = start_ns + MAX(FIGURES_INTERVAL_NS, FIGURES_TIME_SHARE * taken_ns);
}

/* Returns whether the live caption has a new picture. In a film, a request is answered at once. */
static bool refresh_figures(struct signage *signage, struct queue *queue)
{
    if (!signage->live)
        return false;
    bool collected = sign_collect(signage->live);
    request_figures(signage, queue);
    return signage->is_film ? sign_collect(signage->live) : collected;
}

static void follow_caption(struct signage *signage, struct sign *caption,
                           const struct scene_instance *source, struct queue *queue)
{
    struct sign *live = caption && sign_figures(caption) ? caption : NULL;
    if (live != signage->live) {
        signage->figures = (struct figures){ 0 };
        signage->figures_due_ns = 0;
    }
    signage->live = live;
    signage->live_source = source;
    signage->scene_has_moved = true;
    refresh_figures(signage, queue);
}

bool signage_needs_redraw(struct signage *signage, struct queue *queue)
{
    return refresh_figures(signage, queue) ||
           (signage_is_changing(signage) && (!signage->live || sign_has_picture(signage->live)));
}

/* Fades */

/* Returns whether the value has come to its goal. */
static bool approach(double *value, double goal, double step)
{
    bool arrives = fabs(goal - *value) <= step;
    *value = arrives ? goal : *value + copysign(step, goal - *value);
    return arrives;
}

/* Takes a step towards showing `wanted`, which may be NULL, and returns whether that was the last.
 * A new style is no reason to fade, since someone may be adjusting it by eye. */
static bool step_towards(struct sign_in_view *view, struct sign *wanted, double opacity,
                         double step)
{
    bool is_ready = !wanted || sign_has_picture(wanted);
    if (view->sign != wanted) {
        bool may_swap = signs_have_same_content(view->sign, wanted) ||
                        approach(&view->opacity, 0, view->sign ? step : INFINITY);
        if (!may_swap || !is_ready)
            return false;
        if (view->sign)
            sign_expire(view->sign);
        sign_release(view->sign);
        view->sign = sign_retain(wanted);
    }
    return !wanted || (approach(&view->opacity, opacity, step) && is_ready);
}

static const struct signage_part *part_of(const struct signage *signage,
                                          const struct compositor_layer *layer)
{
    static const struct signage_part plain = { .brightness = 1 };
    for (size_t i = 0; layer->instance && i < signage->part_count; i++)
        if (signage->parts[i].settings == layer->instance->settings)
            return &signage->parts[i];
    return &plain;
}

/* In a cross-fade, one item's sign goes in the first half, and the next one's comes in the second.
 */
void signage_draw(struct signage *signage, const struct compositor_layer *layers, int count,
                  double covered, const struct frame *frame)
{
    const struct compositor_layer *top = &layers[count - 1];
    const struct signage_part *lower = part_of(signage, layers), *upper = part_of(signage, top);
    double share = count > 1 ? top->opacity : 1;
    const struct signage_part *leading = share >= 0.5 ? upper : lower;
    follow_caption(signage, leading->signs[SIGN_CAPTION], (share >= 0.5 ? top : layers)->instance,
                   frame->queue);

    double seconds = signage->fades ? seconds_since(signage->drawn_ns) : INFINITY;
    signage->drawn_ns = monotonic_ns();
    bool has_arrived = approach(&signage->brightness,
                                lower->brightness + share * (upper->brightness - lower->brightness),
                                seconds / BRIGHTNESS_FADE_SECONDS);
    for (int kind = 0; kind < SIGN_KINDS; kind++) {
        struct sign_in_view *view = &signage->in_view[kind];
        double opacity = lower->signs[kind] == upper->signs[kind] ? 1 : fabs(2 * share - 1);
        has_arrived &=
            step_towards(view, leading->signs[kind], opacity, seconds / SIGN_FADE_SECONDS);
        if (view->sign)
            sign_draw(view->sign, eased(view->opacity) * (kind == SIGN_CAPTION ? 1 - covered : 1),
                      frame);
    }
    frame_dim(frame, signage->brightness);
    signage->fades &= !has_arrived;
    __atomic_store_n(&signage->is_changing, !has_arrived, __ATOMIC_RELEASE);
}

bool signage_is_fading(const struct signage *signage)
{
    return signage->fades;
}

void signage_cut(struct signage *signage)
{
    signage->fades = false;
}

bool signage_is_changing(const struct signage *signage)
{
    return __atomic_load_n(&signage->is_changing, __ATOMIC_ACQUIRE);
}
