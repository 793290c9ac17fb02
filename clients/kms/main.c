/* shimmer-kms: streams on the screens of a graphics card, with no desktop. */
#include <libudev.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "clients/kms/kiosk.h"
#include "common/clock.h"

/* Scans go on between udev's events, which a container never gets. */
enum { SCAN_PERIOD_MS = 1000 };

static struct udev_monitor *watch_cards(struct udev *udev)
{
    struct udev_monitor *monitor = udev_monitor_new_from_netlink(udev, "udev");
    if (monitor && (udev_monitor_filter_add_match_subsystem_devtype(monitor, "drm", NULL) < 0 ||
                    udev_monitor_enable_receiving(monitor) < 0))
        return udev_monitor_unref(monitor);
    return monitor;
}

static void run(struct kiosk *kiosk, struct udev_monitor *monitor)
{
    bool hotplug = false;
    for (int64_t scan_ns = 0; !feed_interrupted();) {
        if (hotplug || monotonic_ns() >= scan_ns) {
            kiosk_scan(kiosk, hotplug);
            scan_ns = monotonic_ns() + SCAN_PERIOD_MS * NS_PER_MS;
        }
        kiosk_show(kiosk);

        enum { BELL, CARD, UDEV };
        struct pollfd waits[] = {
            [BELL] = { kiosk->bell, POLLIN, 0 },
            [CARD] = { kiosk->card, POLLIN, 0 },
            [UDEV] = { monitor ? udev_monitor_get_fd(monitor) : -1, POLLIN, 0 },
        };
        poll(waits, COUNT_OF(waits), SCAN_PERIOD_MS);
        if (waits[BELL].revents)
            eventfd_read(kiosk->bell, &(eventfd_t){ 0 });
        if (waits[CARD].revents)
            outputs_take_events(kiosk->card);
        hotplug = waits[UDEV].revents != 0;
        for (struct udev_device *device;
             hotplug && (device = udev_monitor_receive_device(monitor));)
            udev_device_unref(device);
    }
}

static int show(const struct setup *setup, struct error *err)
{
    struct kiosk kiosk = { setup, .card = -1, .bell = eventfd(0, EFD_CLOEXEC) };
    if (kiosk.bell < 0)
        return FAIL_ERRNO(err, "cannot start");
    struct udev *udev = udev_new();
    struct udev_monitor *monitor = watch_cards(udev);
    feed_catch_signals();
    run(&kiosk, monitor);
    kiosk_finish(&kiosk);
    udev_monitor_unref(monitor);
    udev_unref(udev);
    close(kiosk.bell);
    return 0;
}

int main(UNUSED int argc, char **argv)
{
    struct error err;
    struct setup setup;
    int r = setup_init(&setup, argv, &err);
    if (r == 0 && setup.checks)
        cli_say("the options are valid");
    else if (r == 0)
        r = setup.lists ? card_list(setup.card, &err) : show(&setup, &err);
    setup_finish(&setup);
    return cli_exit_status(r, &err);
}
