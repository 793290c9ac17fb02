/* shimmer-kms: streams on the screens of the graphics cards, with no desktop. */
#include <libudev.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "clients/kms/health.h"
#include "clients/kms/list.h"
#include "clients/kms/vt.h"
#include "clients/shared/quit.h"
#include "common/clock.h"

/* Screens are also polled for, because a container gets no events from udev. */
enum { SCAN_PERIOD_MS = 1000 };

static struct udev_monitor *watch_cards(struct udev *udev)
{
    struct udev_monitor *monitor = udev_monitor_new_from_netlink(udev, "udev");
    if (monitor && (udev_monitor_filter_add_match_subsystem_devtype(monitor, "drm", NULL) < 0 ||
                    udev_monitor_enable_receiving(monitor) < 0))
        return udev_monitor_unref(monitor);
    return monitor;
}

/* Sleeps until a frame, a flip, an event or a switch of terminal. Returns whether to scan now. */
static bool wait_for_events(struct kiosk *kiosk, struct udev_monitor *monitor,
                            const struct vt_watch *vt)
{
    enum { FRAME, UDEV, VT, FIRST_CARD };
    struct pollfd waits[FIRST_CARD + CARDS_MAX] = {
        [FRAME] = { kiosk->frame_fd, POLLIN, 0 },
        [UDEV] = { monitor ? udev_monitor_get_fd(monitor) : -1, POLLIN, 0 },
        [VT] = { vt->fd, POLLPRI, 0 },
    };
    struct pollfd *cards = &waits[FIRST_CARD];
    for (int i = 0; i < kiosk->card_count; i++)
        cards[i] = (struct pollfd){ kiosk->cards[i].card.fd, POLLIN, 0 };
    poll(waits, FIRST_CARD + (nfds_t)kiosk->card_count, SCAN_PERIOD_MS);

    if (waits[FRAME].revents)
        eventfd_read(kiosk->frame_fd, &(eventfd_t){ 0 });
    for (int i = 0; i < kiosk->card_count; i++)
        if (cards[i].revents)
            outputs_handle_events(cards[i].fd);
    for (struct udev_device *event;
         waits[UDEV].revents && (event = udev_monitor_receive_device(monitor));) {
        kiosk_note_event(kiosk, event);
        udev_device_unref(event);
    }
    return waits[UDEV].revents || waits[VT].revents;
}

static void run(struct kiosk *kiosk, struct udev_monitor *monitor, const struct vt_watch *vt)
{
    struct kiosk_health health;
    kiosk_health_init(&health, kiosk->config);
    bool away = false;
    for (int64_t scan_ns = 0; !quit_requested();) {
        if (monotonic_ns() >= scan_ns) {
            bool was_away = away;
            away = vt_watch_is_away(vt);
            kiosk->beside_desktop = vt_watch_is_beside_desktop(vt);
            if (!away) {
                kiosk_scan(kiosk);
            } else if (!was_away) {
                kiosk_release_cards(kiosk);
                cli_say("the console has the screens until Ctrl-Alt-F%d or \"chvt %d\"", vt->own,
                        vt->own);
            }
            kiosk_health_publish(&health, kiosk, away);
            scan_ns = monotonic_ns() + SCAN_PERIOD_MS * NS_PER_MS;
        }
        kiosk_show(kiosk);
        kiosk_update_input(kiosk);
        if (wait_for_events(kiosk, monitor, vt))
            scan_ns = 0;
    }
    kiosk_health_finish(&health);
}

static int show(struct udev *udev, const struct kms_config *config, struct error *err)
{
    struct kiosk kiosk = { config, udev, .frame_fd = eventfd(0, EFD_CLOEXEC) };
    if (kiosk.frame_fd < 0)
        return FAIL_ERRNO(err, "cannot start");
    struct udev_monitor *monitor = watch_cards(udev);
    struct vt_watch vt;
    vt_watch_init(&vt, config);
    quit_catch_signals();
    run(&kiosk, monitor, &vt);
    input_destroy(kiosk.input);
    kiosk_release_cards(&kiosk);
    kiosk_close_views(&kiosk);
    vt_watch_finish(&vt);
    udev_monitor_unref(monitor);
    close(kiosk.frame_fd);
    return 0;
}

int main(UNUSED int argc, char **argv)
{
    struct error err;
    struct kms_config config;
    int r = kms_config_init(&config, argv, &err);
    struct udev *udev = udev_new();
    if (r == 0 && config.check_only)
        cli_say("the options are valid");
    else if (r == 0)
        r = config.list_only ? list_hardware(udev, &config, &err) : show(udev, &config, &err);
    bool is_service = getenv("RUNTIME_DIRECTORY") && !config.check_only && !config.list_only;
    if (r < 0 && is_service)
        kiosk_health_leave_failure(config.instance, &err);
    udev_unref(udev);
    kms_config_finish(&config);
    return cli_exit_status(r, &err);
}
