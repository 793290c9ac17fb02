/* The fake's files and devices: the cards' nodes, sysfs, udev and logind. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libudev.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <systemd/sd-login.h>
#include <unistd.h>

#include "common/text.h"
#include "tests/fake_kms/fake.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(open) __real_open, __wrap_open;
__typeof__(close) __real_close, __wrap_close;
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(glob) __real_glob, __wrap_glob;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static struct fake_card cards[FAKE_MAX];
static int card_count;

/* The threads that wait for frames also open, map and close files, but never a card. */
static bool on_main_thread(void)
{
    return gettid() == getpid();
}

const char *fake_path(const char *format, ...)
{
    static _Thread_local char path[PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof path, "%s/", getenv("SHIMMER_TEST_KMS"));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + length, sizeof path - length, format, arguments);
    va_end(arguments);
    return path;
}

static struct fake_card *find_card(int fd)
{
    for (int i = 0; on_main_thread() && fd >= 0 && i < card_count; i++)
        if (cards[i].fd == fd)
            return &cards[i];
    return NULL;
}

struct fake_card *fake_card(int fd)
{
    struct fake_card *card = find_card(fd);
    if (!card)
        abort();
    return card;
}

static bool is_same_card(json_t *a, json_t *b)
{
    return json_equal(json_object_get(a, "address"), json_object_get(b, "address"));
}

bool fake_card_reload(struct fake_card *card)
{
    json_t *hardware = json_load_file(card->path, 0, NULL);
    bool present = is_same_card(hardware, card->hardware);
    if (present)
        SWAP(hardware, card->hardware);
    json_decref(hardware);
    return present;
}

void fake_card_publish(const struct fake_card *card)
{
    json_t *screens = json_object();
    for (const struct fake_crtc *crtc = card->crtcs; crtc < card->crtcs + FAKE_MAX; crtc++) {
        if (!crtc->connector)
            continue;
        struct size size = fake_fb_size(crtc->fb);
        json_object_set_new(screens, text_at(fake_connector(card, crtc->connector), "name"),
                            json_pack("{ss si s[ii] sb si sb}", "mode", crtc->mode.name, "fb",
                                      (int)crtc->fb, "buffer", size.width, size.height, "atomic",
                                      crtc->atomic, "mode_sets", crtc->mode_sets, "bad_link",
                                      fake_link_is_bad(card, crtc->connector)));
        json_object_set_new(
            json_object_get(screens, text_at(fake_connector(card, crtc->connector), "name")),
            "pointer",
            crtc->cursor.fb ? json_pack("[ii]", crtc->cursor.corner.x + crtc->cursor.hot_spot.x,
                                        crtc->cursor.corner.y + crtc->cursor.hot_spot.y)
                            : json_null());
    }
    json_t *state = json_pack("{sb si so}", "open", card->fd >= 0, "refusals", card->refusals,
                              "screens", screens);
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s", fake_path("draft"));
    json_dump_file(state, draft, 0);
    rename(draft, fake_path("%s.state", text_at(card->hardware, "address")));
    json_decref(state);
}

/* The console starts on the connectors that are marked for it, each in its first mode. */
static void light_console(struct fake_card *card)
{
    struct fake_crtc *crtc = card->crtcs;
    json_t *connector;
    for (uint32_t id = FIRST_CONNECTOR; (connector = fake_connector(card, id)); id++)
        if (is_set(connector, "console"))
            *crtc++ = (struct fake_crtc){ id, CONSOLE_FB,
                                          .mode = fake_mode(json_array_get(
                                              json_object_get(connector, "modes"), 0)) };
}

/* A card's descriptor is an eventfd, which is readable while a flip's event is waiting. */
static int open_card(const char *path)
{
    json_t *hardware = json_load_file(path, 0, NULL);
    if (!hardware)
        return errno = ENOENT, -1;
    struct fake_card *card = cards;
    while (card < cards + card_count && !is_same_card(card->hardware, hardware))
        card++;
    json_decref(card->hardware);
    card->hardware = hardware;
    if (card == cards + card_count) {
        card_count++;
        light_console(card);
    }
    snprintf(card->path, sizeof card->path, "%s", path);
    card->fd = eventfd(0, EFD_NONBLOCK);
    fake_card_publish(card);
    return card->fd;
}

/* shimmer-kms creates no files, so there is never a third argument. */
int __wrap_open(const char *path, int flags, ...)
{
    if (strcmp(path, "/sys/class/tty/tty0/active") == 0)
        return __real_open(fake_path("vt"), flags);
    return on_main_thread() && text_starts_with(basename(path), "card") ? open_card(path)
                                                                        : __real_open(path, flags);
}

int __wrap_close(int fd)
{
    struct fake_card *card = find_card(fd);
    if (card) {
        card->fd = -1;
        fake_card_publish(card);
    }
    return __real_close(fd);
}

/* A dumb buffer's offset is its id. */
void *__wrap_mmap(void *address, size_t length, int protection, int flags, int fd, off_t offset)
{
    if (!find_card(fd))
        return __real_mmap(address, length, protection, flags, fd, offset);
    int file = __real_open(fake_path("fb%d", (int)offset), O_RDWR | O_CREAT, 0600);
    void *pixels = ftruncate(file, (off_t)length) < 0
                       ? MAP_FAILED
                       : __real_mmap(address, length, protection, flags, file, 0);
    __real_close(file);
    return pixels;
}

int __wrap_glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    return __real_glob(fake_path("%s", basename(pattern)), flags, on_error, found);
}

/* A udev device is the JSON of a card or of an event, and serves as its own parent. */

struct udev *udev_new(void)
{
    return NULL;
}

struct udev *udev_unref(UNUSED struct udev *udev)
{
    return NULL;
}

struct udev_device *udev_device_new_from_subsystem_sysname(UNUSED struct udev *udev,
                                                           UNUSED const char *subsystem,
                                                           const char *sysname)
{
    return (struct udev_device *)json_load_file(fake_path("%s", sysname), 0, NULL);
}

struct udev_device *udev_device_get_parent(struct udev_device *udev_device)
{
    return udev_device;
}

const char *udev_device_get_sysname(struct udev_device *udev_device)
{
    return text_at((json_t *)udev_device, "address");
}

const char *udev_device_get_property_value(struct udev_device *udev_device, const char *key)
{
    return text_at((json_t *)udev_device, key);
}

struct udev_device *udev_device_unref(struct udev_device *udev_device)
{
    json_decref((json_t *)udev_device);
    return NULL;
}

struct udev_monitor {
    int fd;
};

struct udev_monitor *udev_monitor_new_from_netlink(UNUSED struct udev *udev,
                                                   UNUSED const char *name)
{
    static struct udev_monitor monitor;
    monitor.fd = __real_open(fake_path("uevents"), O_RDWR | O_NONBLOCK);
    return &monitor;
}

int udev_monitor_filter_add_match_subsystem_devtype(UNUSED struct udev_monitor *udev_monitor,
                                                    UNUSED const char *subsystem,
                                                    UNUSED const char *devtype)
{
    return 0;
}

int udev_monitor_enable_receiving(UNUSED struct udev_monitor *udev_monitor)
{
    return 0;
}

int udev_monitor_get_fd(struct udev_monitor *udev_monitor)
{
    return udev_monitor->fd;
}

struct udev_device *udev_monitor_receive_device(struct udev_monitor *udev_monitor)
{
    return (struct udev_device *)json_loadfd(udev_monitor->fd, JSON_DISABLE_EOF_CHECK, NULL);
}

struct udev_monitor *udev_monitor_unref(UNUSED struct udev_monitor *udev_monitor)
{
    return NULL;
}

int sd_seat_get_active(UNUSED const char *seat, char **session, UNUSED uid_t *uid)
{
    *session = strdup("1");
    return 0;
}

int sd_session_get_type(UNUSED const char *session, char **type)
{
    json_t *name = json_load_file(fake_path("session"), JSON_DECODE_ANY, NULL);
    *type = strdup(name ? json_string_value(name) : "tty");
    json_decref(name);
    return 0;
}
