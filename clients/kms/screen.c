#include "clients/kms/screen.h"

#include "clients/kms/report.h"
#include "common/clock.h"

/* How long a screen rests after its card has refused every mode. */
#define REFUSED_RETRY_NS (60 * NS_PER_S)

static void use_mode(struct screen *screen, uint32_t crtc, int index)
{
    const drmModeModeInfo *mode = &screen->connector->modes[index];
    struct output *output = &screen->output;
    struct transform transform = output->transform;
    screen->modes_refused = index;
    screen->reported_presenter = NULL;
    screen->retry_ns = 0;
    screen->view->redraw = true;
    output_finish(output);
    output_init(output, screen->card, screen->connector_id, crtc, mode);
    output_set_transform(output, &transform);
}

static bool have_same_modes(const drmModeConnector *a, const drmModeConnector *b)
{
    bool same = a->count_modes == b->count_modes;
    for (int i = 0; same && i < a->count_modes; i++)
        same = mode_equal(&a->modes[i], &b->modes[i]);
    return same;
}

void screen_set_connector(struct screen *screen, drmModeConnector *connector)
{
    drmModeConnector *old = screen->connector;
    if (!connector || connector->connector_id != screen->connector_id)
        screen_stop(screen);
    screen->connector = connector;
    if (connector) {
        screen->connector_id = connector->connector_id;
        screen->undetected = connector->connection != DRM_MODE_CONNECTED;
        connector_sort_modes(connector, &screen->config->mode);
        if (screen_is_driven(screen) && !have_same_modes(old, connector)) {
            screen->modes_refused = 0;
            if (!mode_equal(&connector->modes[0], &screen->output.pipe.mode))
                screen_start(screen, screen->output.pipe.crtc);
        }
    }
    drmModeFreeConnector(old);
}

void screen_start(struct screen *screen, uint32_t crtc)
{
    use_mode(screen, crtc, 0);
    if (screen->view->closed)
        output_disable(&screen->output);
}

void screen_stop(struct screen *screen)
{
    if (screen_is_driven(screen))
        output_disable(&screen->output);
    output_finish(&screen->output);
}

void screen_restart(struct screen *screen, const char *reason)
{
    if (!screen->output.enabled)
        return;
    cli_say("%s: setting the mode again, since %s", screen->names.kernel.text, reason);
    struct error err;
    screen_handle_result(screen, output_restart(&screen->output, &err), &err);
}

void screen_retry(struct screen *screen, bool now)
{
    if (screen->retry_ns && (now || monotonic_ns() >= screen->retry_ns)) {
        screen->retry_ns = 0;
        screen->view->redraw = true;
    }
}

static void report_success(struct screen *screen)
{
    const struct presenter *presenter = &presenters[screen->output.presenter];
    *screen->last_error.text = '\0';
    if (presenter == screen->reported_presenter)
        return;
    screen->reported_presenter = presenter;
    const drmModeModeInfo *mode = &screen->output.pipe.mode;
    struct size wanted = screen->config->mode.size;
    const char *reason = "";
    if (screen->modes_refused > 0)
        reason = ", since the card refuses the better modes";
    else if (wanted.width && !size_equal(wanted, mode_size(mode)))
        reason = ", since the screen lacks the mode that was asked for";
    cli_say("%s: %dx%d at %.4g Hz%s; %s", screen->names.kernel.text, mode->hdisplay, mode->vdisplay,
            mode_hertz(mode), reason, presenter->description);
}

/* These failures say nothing about the mode: the card is busy, or the card or connector is gone. */
static bool is_transient(int r)
{
    return r == -EBUSY || r == -EAGAIN || r == -EINTR || r == -EACCES || r == -EPERM ||
           r == -ENODEV || r == -ENOENT;
}

void screen_handle_result(struct screen *screen, int r, const struct error *err)
{
    struct output *output = &screen->output;
    if (r == 0) {
        report_success(screen);
    } else if (is_transient(r)) {
        report_once(&screen->last_error, screen->names.kernel.text, r, err);
        screen->retry_ns = monotonic_ns();
    } else if (output_try_next_presenter(output)) {
        screen->view->redraw = true;
    } else if (screen->modes_refused + 1 < screen->connector->count_modes) {
        use_mode(screen, output->pipe.crtc, screen->modes_refused + 1);
    } else {
        struct error last = *err;
        error_prefix(&last, "the card refuses every mode");
        report_once(&screen->last_error, screen->names.kernel.text, r, &last);
        use_mode(screen, output->pipe.crtc, 0);
        screen->retry_ns = monotonic_ns() + REFUSED_RETRY_NS;
    }
}

void screen_show_pointer(struct screen *screen, const struct fraction *place)
{
    struct output *output = &screen->output;
    if (!place || !output->enabled) {
        cursor_hide(&output->cursor, &output->pipe);
        return;
    }
    struct size size = mode_size(&output->pipe.mode);
    struct position position = { MIN((int)(place->x * size.width), size.width - 1),
                                 MIN((int)(place->y * size.height), size.height - 1) };
    struct error err;
    int r = cursor_show(&output->cursor, &output->pipe, position, &err);
    /* Some cards refuse a cursor over a plane that scales. */
    if (r == -EINVAL && !size_equal(output->layout.buffer, size) &&
        output_try_next_presenter(output))
        screen->view->redraw = true;
    else
        report_once(&screen->last_pointer_error, screen->names.kernel.text, r, &err);
}
