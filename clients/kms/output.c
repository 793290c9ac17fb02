#include "clients/kms/output.h"

#include "clients/kms/connector.h"
#include "clients/shared/blitter.h"
#include "common/clock.h"

void output_init(struct output *output, const struct card *card, uint32_t connector, uint32_t crtc,
                 const drmModeModeInfo *mode)
{
    *output = (struct output){
        .pipe = { .card = card->fd, .connector = connector, .crtc = crtc, .mode = *mode },
    };
    if (card->atomic)
        atomic_init(&output->pipe);
}

void output_finish(struct output *output)
{
    cursor_finish(&output->cursor, &output->pipe);
    dumb_buffer_finish(&output->front, output->pipe.card);
    dumb_buffer_finish(&output->back, output->pipe.card);
    blitter_destroy(output->blitter);
    atomic_finish(&output->pipe);
    *output = (struct output){ 0 };
}

void output_set_transform(struct output *output, const struct transform *transform)
{
    output->transform = *transform;
    output->frame_size = (struct size){ 0 };
}

static int commit(struct output *output, const struct dumb_buffer *buffer, enum commit_kind kind)
{
    return presenters[output->presenter].commit(&output->pipe, buffer, kind, output);
}

static int renew_back_buffer(struct output *output, struct error *err)
{
    dumb_buffer_finish(&output->back, output->pipe.card);
    int r = dumb_buffer_init(&output->back, output->pipe.card, output->layout.buffer, err);
    output->back_is_stale = r < 0;
    return r;
}

static int test_presenter(struct output *output, struct size frame, struct error *err)
{
    if (!presenters[output->presenter].lay_out(&output->transform, frame,
                                               mode_size(&output->pipe.mode), &output->layout))
        return -EOPNOTSUPP;
    int r = renew_back_buffer(output, err);
    return r < 0 ? r : commit(output, &output->back, COMMIT_TEST);
}

/* The front buffer is kept until it has left the screen, so that the screen does not blink. */
static int configure(struct output *output, struct size frame, struct error *err)
{
    int previous = output->presenter, r;
    output->frame_size = (struct size){ 0 };
    output->front_is_stale = true;
    output->presenter = output->presenters_refused;
    while ((r = test_presenter(output, frame, err)) < 0 && output->presenter < PRESENTER_COUNT - 1)
        output->presenter++;
    /* A legacy flip would keep the plane's scaling from the presenter before. */
    output->enabled &= output->presenter == previous;
    if (r < 0)
        return r;

    const struct layout *layout = &output->layout;
    blitter_destroy(output->blitter);
    output->blitter = blitter_create(&layout->transform, frame,
                                     (struct size){ layout->area.width, layout->area.height });
    if (!output->blitter)
        return FAIL_MEMORY(err);
    output->frame_size = frame;
    return 0;
}

int output_draw(struct output *output, const struct shimmer_frame *frame, struct error *err)
{
    struct size size = { (int)frame->width, (int)frame->height };
    int r = size_equal(size, output->frame_size) ? 0 : configure(output, size, err);
    if (r == 0 && output->back_is_stale)
        r = renew_back_buffer(output, err);
    if (r < 0)
        return r;
    const struct dumb_buffer *back = &output->back;
    const struct rectangle *area = &output->layout.area;
    uint8_t *corner =
        back->pixels + (size_t)area->y * back->stride_bytes + picture_bytes(area->x, 1);
    blitter_draw(output->blitter, frame, corner, back->stride_bytes);
    return 0;
}

static int set_mode(struct output *output, const struct dumb_buffer *buffer, struct error *err)
{
    int r = commit(output, buffer, COMMIT_SET_MODE);
    output->enabled = r == 0;
    output->flip_ns = 0;
    return r < 0 ? FAIL_CODE(err, r, "cannot set the mode") : 0;
}

/* If the flip is refused, setting the mode shows the buffer instead. That serves drivers that
 * cannot flip, and restarts a CRTC that has stopped. */
int output_flip(struct output *output, struct error *err)
{
    bool was_enabled = output->enabled;
    int r = 0;
    if (was_enabled && commit(output, &output->back, COMMIT_FLIP) == 0)
        output->flip_ns = monotonic_ns();
    else
        r = set_mode(output, &output->back, err);
    if (r < 0)
        return r;
    if (!was_enabled)
        output->enabled_ns = monotonic_ns();
    SWAP(output->front, output->back);
    output->back_is_stale = output->front_is_stale;
    output->front_is_stale = false;
    return 0;
}

bool output_try_next_presenter(struct output *output)
{
    if (output->presenter == PRESENTER_COUNT - 1)
        return false;
    output->presenters_refused = output->presenter + 1;
    output->frame_size = (struct size){ 0 };
    return true;
}

int output_restart(struct output *output, struct error *err)
{
    output_disable(output);
    int r = set_mode(output, &output->front, err);
    output->enabled_ns = monotonic_ns();
    return r;
}

void output_disable(struct output *output)
{
    cursor_hide(&output->cursor, &output->pipe);
    card_disable_crtc(output->pipe.card, output->pipe.crtc);
    output->enabled = false;
    output->flip_ns = 0;
}

static void on_flipped(UNUSED int card, UNUSED unsigned sequence, UNUSED unsigned seconds,
                       UNUSED unsigned microseconds, void *output)
{
    ((struct output *)output)->flip_ns = 0;
}

void outputs_handle_events(int card)
{
    drmHandleEvent(card, &(drmEventContext){ .version = 2, .page_flip_handler = on_flipped });
}
