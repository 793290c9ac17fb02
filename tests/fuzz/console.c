/* Whatever the console's files hold, a peer's address stays a plain one for HTTP, and a password is
 * one clean line. Whatever a page sends can be written to the journal, as one line. */
#include "clients/console/journal.h"
#include "clients/console/password.h"
#include "clients/console/peer_list.h"
#include "common/json_shape.h"
#include "common/text.h"
#include "tests/fuzz/fuzz.h"

static void check_peers(const char *file_param)
{
    static struct peer_list list;
    struct error err;
    if (peer_list_parse(&list, file_param, &err) < 0)
        return;
    for (int i = 0; i < list.count; i++) {
        const char *url = list.kiosks[i].url;
        REQUIRE(text_starts_with(url, "http://") || text_starts_with(url, "https://"));
        REQUIRE(url[strlen(url) - 1] == '/' && !strpbrk(url, "@?#\\ \t\r\n"));
        json_t *name = json_string(list.kiosks[i].name);
        REQUIRE(name != NULL);
        json_decref(name);
    }
}

static void check_journal(const char *text)
{
    struct error err;
    json_t *fields = json_check_shape(text, &err) == 0 ? json_loads(text, 0, NULL) : NULL;
    if (!fields)
        return;
    char *line = journal_describe(fields);
    REQUIRE(line && !strpbrk(line, "\r\n\033"));
    free(line);
    json_decref(fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size), file_param = file_param_of(data, size);
    check_peers(file_param.data);
    check_journal(content.data);
    struct error err;
    const char *password = password_line(&content, &err);
    REQUIRE(!password || (strlen(password) >= 8 && !strpbrk(password, "\r\n\t")));
    bytes_finish(&file_param);
    bytes_finish(&content);
    return 0;
}
