/* liblo reads each message. Bundles are opened here, because liblo would do that only in a server
 * with a socket of its own, and would hold back those whose time tags lie ahead. */
#include "daemon/input/tuio.h"

#ifdef HAVE_LIBLO

#include <endian.h>
#include <lo/lo.h>
#include <math.h>
#include <string.h>

#include "common/text.h"

#define CURSOR_PATH "/tuio/2Dcur" /* fills three words, so the type tags follow its zero byte */

enum { BUNDLE_HEADER_BYTES = 16, BUNDLE_DEPTH_MAX = 4 };

static void add_cursor(struct cursor_list *list, struct cursor cursor)
{
    if (list->count < CURSORS_MAX)
        list->cursors[list->count++] = cursor;
}

/* An argument is aligned to 4 bytes only, so it cannot be read as a member of lo_arg. */
#define ARGUMENT(type, pointer) (*(const type *)(const void *)(pointer))

static void read_command(const char *types, lo_arg *const *arguments, struct tuio_packet *packet)
{
    const char *command = (const char *)arguments[0];
    if (strcmp(command, "alive") == 0 && !types[1 + strspn(types + 1, "i")]) {
        packet->has_alive = true;
        packet->alive.count = 0;
        for (int i = 1; types[i]; i++)
            add_cursor(&packet->alive,
                       (struct cursor){ ARGUMENT(int32_t, arguments[i]), NAN, NAN });
    } else if (strcmp(command, "set") == 0 && text_starts_with(types, "siff")) {
        struct cursor cursor = { ARGUMENT(int32_t, arguments[1]), ARGUMENT(float, arguments[2]),
                                 ARGUMENT(float, arguments[3]) };
        if (isfinite(cursor.x) && isfinite(cursor.y))
            add_cursor(&packet->set, cursor);
    } else if (strcmp(command, "fseq") == 0 && text_starts_with(types, "si")) {
        packet->fseq = ARGUMENT(int32_t, arguments[1]);
    }
}

static bool read_message(char *data, size_t size, struct tuio_packet *packet)
{
    const char *path = lo_get_path(data, (ssize_t)size);
    if (!path || strcmp(path, CURSOR_PATH) != 0)
        return path != NULL;
    /* Cursors have only strings, integers and floats, so liblo need not be trusted with blobs. */
    const char *tags = lo_get_path(data + sizeof CURSOR_PATH, (ssize_t)(size - sizeof CURSOR_PATH));
    if (!tags || tags[strspn(tags, ",sif")])
        return tags != NULL;
    lo_message message = lo_message_deserialise(data, size, NULL);
    if (!message)
        return false;
    const char *types = lo_message_get_types(message);
    lo_arg *const *arguments = lo_message_get_argv(message);
    if (*types == 's' && arguments)
        read_command(types, arguments, packet);
    lo_message_free(message);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
static bool read_element(char *data, size_t size, int depth, struct tuio_packet *packet)
{
    if (size == 0 || size % 4 != 0)
        return false;
    if (size < BUNDLE_HEADER_BYTES || memcmp(data, "#bundle", sizeof "#bundle") != 0)
        return read_message(data, size, packet);
    for (size_t at = BUNDLE_HEADER_BYTES; at < size;) {
        uint32_t length;
        memcpy(&length, data + at, sizeof length);
        length = be32toh(length);
        at += sizeof length;
        if (length > size - at || depth == BUNDLE_DEPTH_MAX ||
            !read_element(data + at, length, depth + 1, packet))
            return false;
        at += length;
    }
    return true;
}

bool tuio_parse(void *data, size_t size, struct tuio_packet *packet)
{
    *packet = (struct tuio_packet){ .fseq = -1 };
    return read_element(data, size, 0, packet) && (packet->has_alive || packet->set.count > 0);
}

#else

#include "common/base.h"

bool tuio_parse(UNUSED void *data, UNUSED size_t size, UNUSED struct tuio_packet *packet)
{
    return false;
}

#endif
