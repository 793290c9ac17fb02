#include "clients/kms/health.h"

#include <string.h>

#include "clients/kms/report.h"
#include "common/text.h"

void kiosk_health_init(struct kiosk_health *health, const struct kms_config *config)
{
    health->last_error = (struct error){ 0 };
    screen_reporter_init(&health->reporter, config->instance, config->card, &health->before_crash);
}

void kiosk_health_finish(struct kiosk_health *health)
{
    screen_reporter_finish(&health->reporter);
}

/* The screen is missing until the caller says otherwise. Returns NULL if the report is full. */
static struct screen_status *add_screen(struct screen_report *report, const char *name,
                                        const char *stable_name, const char *stream, bool is_named)
{
    if (report->count == REPORTED_SCREENS_MAX)
        return NULL;
    struct screen_status *status = &report->screens[report->count++];
    *status = (struct screen_status){ .state = SCREEN_MISSING };
    text_append(status->name, sizeof status->name, "%s", name);
    text_append(status->stable_name, sizeof status->stable_name, "%s", stable_name);
    text_append(status->stream, sizeof status->stream, "%s", stream);
    text_sanitize(status->name);
    error_set(&status->trouble, "screen %s is missing; check its cable and power%s", name,
              is_named ? "" : ", or restart shimmer-kms to forget it");
    return status;
}

static void describe_connected(struct screen_status *status, const struct screen *screen)
{
    const struct error *trouble = &screen->last_error;
    status->state = SCREEN_FAILED;
    *status->trouble.text = '\0';
    if (screen_is_driven(screen)) {
        status->size = mode_size(&screen->output.pipe.mode);
        status->hertz = mode_hertz(&screen->output.pipe.mode);
        if (screen->view->closed) {
            status->state = SCREEN_ASLEEP;
            return;
        }
        if (!*trouble->text) {
            status->state = screen->output.enabled ? SCREEN_ON : SCREEN_WAITING;
            trouble = &screen->view->last_error;
        }
    }
    if (*trouble->text && status->state != SCREEN_ON)
        error_set(&status->trouble, "screen %s shows nothing: %s", status->name, trouble->text);
}

/* A doubtful screen that nobody has named is not missed. */
static bool is_expected(const struct kiosk *kiosk, const struct screen *screen)
{
    return !screen->config->mode.off && (screen_is_driven(screen) || !screen_is_doubtful(screen) ||
                                         screen->config != &kiosk->config->defaults);
}

static void add_seen_screens(struct screen_report *report, const struct kiosk *kiosk)
{
    FOR_EACH_SCREEN(screen, kiosk) {
        struct screen_status *status =
            is_expected(kiosk, screen)
                ? add_screen(report, screen->names.kernel.text,
                             screen_is_doubtful(screen) ? "" : screen->names.stable.text,
                             screen->config->stream.text,
                             screen->config != &kiosk->config->defaults)
                : NULL;
        if (status && screen->connector)
            describe_connected(status, screen);
    }
}

static void add_named_screens(struct screen_report *report, const struct kiosk *kiosk)
{
    const struct kms_config *config = kiosk->config;
    for (const struct output_config *named = config->named;
         named < config->named + config->named_count; named++) {
        bool seen = named->mode.off;
        FOR_EACH_SCREEN(screen, kiosk)
            seen |= screen->config == named;
        if (!seen)
            add_screen(report, named->name.text, "", named->stream.text, true);
    }
}

static void add_screens_from_before(struct screen_report *report, const struct kiosk *kiosk,
                                    const struct screen_report *before)
{
    for (const struct screen_status *old = before->screens; old < before->screens + before->count;
         old++) {
        struct connector_names names = { 0 };
        text_append(names.kernel.text, sizeof names.kernel.text, "%s", old->name);
        text_append(names.stable.text, sizeof names.stable.text, "%s", old->stable_name);
        bool is_covered = !*old->stable_name ||
                          connector_config(&names, kiosk->config) != &kiosk->config->defaults;
        FOR_EACH_SCREEN(screen, kiosk)
            is_covered |= strcmp(screen->names.stable.text, old->stable_name) == 0;
        if (!is_covered && !kiosk->config->defaults.mode.off)
            add_screen(report, old->name, old->stable_name, kiosk->config->defaults.stream.text,
                       false);
    }
}

void kiosk_health_publish(struct kiosk_health *health, const struct kiosk *kiosk, bool away)
{
    struct screen_report report = { .kms = away ? KMS_AWAY : KMS_RUNNING };
    add_seen_screens(&report, kiosk);
    add_named_screens(&report, kiosk);
    add_screens_from_before(&report, kiosk, &health->before_crash);
    if (away)
        error_set(&report.trouble,
                  "the text console has the screens; \"journalctl -u shimmer-kms\" "
                  "says which keys give them back");
    else if (report.count == 0)
        error_set(&report.trouble, "shimmer-kms has no screen: %s",
                  *kiosk->last_error.text ? kiosk->last_error.text : "every output is turned off");

    struct error err;
    report_once(&health->last_error, "shimmer-web cannot see the screens",
                screen_reporter_write(&health->reporter, &report, &err), &err);
}

void kiosk_health_leave_failure(const char *instance, const struct error *failure)
{
    struct screen_reporter reporter;
    struct screen_report report;
    screen_reporter_init(&reporter, instance, NULL, &report);
    report.kms = KMS_DEAD;
    error_set(&report.trouble, "shimmer-kms cannot start: %s", failure->text);
    screen_reporter_write(&reporter, &report, &(struct error){ 0 });
}
