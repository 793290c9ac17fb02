#include "clients/console/peer_list.h"

#include <stdlib.h>
#include <string.h>

#include "common/params/lines.h"
#include "common/text.h"

#define HOST_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"
#define DEFAULT_PORT ":8080"

/* Returns where the host ends, or NULL if the text does not start with one. */
static const char *skip_host(const char *text)
{
    bool is_bracketed = *text == '[';
    size_t length =
        strspn(text + is_bracketed, is_bracketed ? "0123456789ABCDEFabcdef:." : HOST_CHARACTERS);
    const char *end = text + is_bracketed + length;
    return length == 0 || (is_bracketed && *end != ']') ? NULL : end + is_bracketed;
}

/* Returns where the port ends, or NULL if there is a colon with no valid port after it. */
static const char *skip_port(const char *text)
{
    if (*text != ':')
        return text;
    size_t digits = strspn(text + 1, "0123456789");
    long port = strtol(text + 1, NULL, 10);
    return digits > 0 && port > 0 && port <= UINT16_MAX ? text + 1 + digits : NULL;
}

static int parse_address(char url[PEER_URL_SIZE], const char *address, struct error *err)
{
    bool has_scheme = text_starts_with(address, "http://") || text_starts_with(address, "https://");
    const char *port = skip_host(has_scheme ? strstr(address, "//") + 2 : address);
    const char *path = port ? skip_port(port) : NULL;
    if (!path || (*path && *path != '/') || path[strspn(path, HOST_CHARACTERS "/~%")])
        return FAIL(err, -EINVAL,
                    "\"%.60s\" is no address; write one such as http://10.0.0.12:8080, and then a "
                    "space before any name",
                    address);
    int length =
        snprintf(url, PEER_URL_SIZE, "%s%.*s%s%s%s", has_scheme ? "" : "http://",
                 (int)(path - address), address, has_scheme || path != port ? "" : DEFAULT_PORT,
                 path, address[strlen(address) - 1] == '/' ? "" : "/");
    if (length >= PEER_URL_SIZE)
        return FAIL(err, -EINVAL, "an address has at most %d characters", PEER_URL_SIZE - 1);
    return 0;
}

static int parse_line(struct peer_list *list, char *line, struct error *err)
{
    if (list->count == PEERS_MAX)
        return FAIL(err, -EINVAL, "a list has at most %d kiosks", PEERS_MAX);
    struct kiosk *kiosk = &list->kiosks[list->count++];
    char *gap = line + strcspn(line, " \t");
    const char *name = gap + strspn(gap, " \t");
    if (strlen(name) >= sizeof kiosk->name)
        return FAIL(err, -EINVAL, "a name has at most %d bytes", PEER_NAME_SIZE - 1);
    snprintf(kiosk->name, sizeof kiosk->name, "%s", *name == '#' ? "" : name);
    for (char *tab = kiosk->name; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    text_sanitize(kiosk->name);
    *gap = '\0';
    return parse_address(kiosk->url, line, err);
}

int peer_list_parse(struct peer_list *list, const char *file_param, struct error *err)
{
    list->count = 0;
    struct lines lines;
    int r = lines_init(&lines, file_param, err);
    for (char *line; r == 0 && (line = lines_next(&lines));)
        if ((r = parse_line(list, line, err)) < 0)
            error_prefix(err, "line %d", lines.number);
    lines_finish(&lines);
    return r;
}

int peer_list_read(struct peer_list *list, const char *path, struct error *err)
{
    struct bytes file_param = { 0 };
    int r = file_param_pack(&file_param, path, true, err);
    if (r == 0 && (r = peer_list_parse(list, file_param.data, err)) < 0)
        error_prefix(err, "%s", path);
    bytes_finish(&file_param);
    return r;
}
