#include "clients/shared/screen_report.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/shared/fields.h"
#include "common/clock.h"
#include "common/names.h"
#include "common/text.h"

#define SYSTEM_FOLDER "/run/shimmer-kms" /* the unit's RuntimeDirectory */
#define REPORT_INFIX ".screens."         /* between the instance and the process's number */

enum { FOLDERS_MAX = 2, REPORT_MAX_BYTES = 256 * KIB, HUNG_SECONDS = 15 };

static const char *const screen_states[] = { "on",      "asleep", "waiting",
                                             "missing", "failed", "unknown" };

const char *kms_state_name(enum kms_state state)
{
    return (const char *const[]){ "none", "running", "away", "dead" }[state];
}

/* A report is written to the first folder, and looked for in all. A private daemon's reports lie
 * beside its socket. */
static int find_folders(char folders[FOLDERS_MAX][PATH_MAX])
{
    const char *socket = environment_or("SHIMMER_SOCKET", NULL);
    const char *runtime = environment_or("XDG_RUNTIME_DIR", NULL);
    int count = 0;
    if (socket) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s", socket);
        snprintf(folders[count++], PATH_MAX, "%s", dirname(path));
    } else if (runtime) {
        snprintf(folders[count++], PATH_MAX, "%s/shimmer", runtime);
    }
    snprintf(folders[count++], PATH_MAX, SYSTEM_FOLDER);
    return count;
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

json_t *screen_status_to_json(const struct screen_status *screen)
{
    json_t *object = json_pack("{ss ss* ss ss* ss*}", "name", screen->name, "stable_name",
                               unless_empty(screen->stable_name), "state",
                               screen_states[screen->state], "stream", unless_empty(screen->stream),
                               "trouble", unless_empty(screen->trouble.text));
    if (screen->size.width) {
        json_object_set_new(object, "width", json_integer(screen->size.width));
        json_object_set_new(object, "height", json_integer(screen->size.height));
        json_object_set_new(object, "hertz", json_real(screen->hertz));
    }
    return object;
}

/* Reading */

static void copy_text(char *to, size_t size, const json_t *object, const char *key)
{
    snprintf(to, size, "%s", text_field(object, key));
    text_sanitize(to);
}

static void add_screen(struct screen_report *report, const json_t *object, bool is_current)
{
    if (report->count == REPORTED_SCREENS_MAX)
        return;
    struct screen_status *screen = &report->screens[report->count++];
    *screen = (struct screen_status){ .state = SCREEN_UNKNOWN };
    copy_text(screen->name, sizeof screen->name, object, "name");
    copy_text(screen->stable_name, sizeof screen->stable_name, object, "stable_name");
    copy_text(screen->stream, sizeof screen->stream, object, "stream");
    if (!is_current)
        return;
    for (size_t i = 0; i < COUNT_OF(screen_states); i++)
        if (strcmp(screen_states[i], text_field(object, "state")) == 0)
            screen->state = (enum screen_state)i;
    screen->size =
        (struct size){ (int)whole_field(object, "width"), (int)whole_field(object, "height") };
    screen->hertz = real_field(object, "hertz");
    copy_text(screen->trouble.text, sizeof screen->trouble.text, object, "trouble");
}

static void add_report(struct screen_report *report, const json_t *file, bool is_locked)
{
    struct error trouble = { 0 };
    copy_text(trouble.text, sizeof trouble.text, file, "trouble");
    enum kms_state said = KMS_RUNNING;
    while (said < KMS_DEAD && strcmp(kms_state_name(said), text_field(file, "kms")) != 0)
        said++;
    bool hangs =
        real_field(file, "written_ns") < (double)(monotonic_ns() - HUNG_SECONDS * NS_PER_S);
    enum kms_state state = is_locked && !hangs ? said : KMS_DEAD;
    if (state != said)
        error_set(&trouble,
                  "shimmer-kms has %s, so the screens are not being drawn; restart it, and see "
                  "\"journalctl -u shimmer-kms\"",
                  is_locked ? "hung" : "died");
    if (*trouble.text && (state >= report->kms || !*report->trouble.text))
        report->trouble = trouble;
    report->kms = MAX(report->kms, state);

    size_t i;
    const json_t *screen;
    json_array_foreach(json_object_get(file, "screens"), i, screen)
        add_screen(report, screen, state == KMS_RUNNING);
}

/* Returns NULL if there is no report. A file that is replaced while it is open here loses its lock,
 * so its successor is read instead. */
static json_t *load_file(const char *path, bool *is_locked)
{
    enum { TRIES = 3 };
    for (int i = 0; i < TRIES; i++) {
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (fd < 0)
            return NULL;
        *is_locked = flock(fd, LOCK_SH | LOCK_NB) < 0;
        struct stat status = { 0 };
        FILE *stream = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                               status.st_size <= (off_t)REPORT_MAX_BYTES
                           ? fdopen(fd, "r")
                           : NULL;
        if (!stream) {
            close(fd);
            return NULL;
        }
        json_t *file = status.st_nlink > 0 ? json_loadf(stream, 0, NULL) : NULL;
        fclose(stream);
        if (status.st_nlink > 0)
            return file;
    }
    return NULL;
}

/* With `card`, takes and removes only the reports that a shimmer-kms for those cards has left. One
 * that could not start does not know its cards. */
static void gather(struct screen_report *report, const char *folder, const char *instance,
                   const char *card)
{
    char prefix[SHM_NAME_SIZE], path[PATH_MAX + NAME_MAX + 1];
    snprintf(prefix, sizeof prefix, "%s" REPORT_INFIX, instance);
    DIR *directory = opendir(folder);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        bool is_locked = false;
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        json_t *file = text_starts_with(entry->d_name, prefix) ? load_file(path, &is_locked) : NULL;
        bool is_left = card && file && !is_locked &&
                       (strcmp(text_field(file, "card"), card) == 0 ||
                        strcmp(text_field(file, "kms"), kms_state_name(KMS_DEAD)) == 0);
        if (is_left)
            unlink(path);
        if (is_left || (file && !card))
            add_report(report, file, is_locked);
        json_decref(file);
    }
    if (directory)
        closedir(directory);
}

static void report_clear(struct screen_report *report)
{
    report->kms = KMS_NONE;
    report->trouble = (struct error){ 0 };
    report->count = 0;
}

void screen_report_read(struct screen_report *report, const char *instance)
{
    report_clear(report);
    char folders[FOLDERS_MAX][PATH_MAX];
    for (int i = 0, count = find_folders(folders); i < count; i++)
        gather(report, folders[i], instance, NULL);
}

/* Writing */

void screen_reporter_init(struct screen_reporter *reporter, const char *instance, const char *card,
                          struct screen_report *left)
{
    *reporter = (struct screen_reporter){ card ? card : "", .fd = -1 };
    char folders[FOLDERS_MAX][PATH_MAX];
    find_folders(folders);
    mkdir(folders[0], 0755); /* If this fails, writing says so. */
    text_append(reporter->path, sizeof reporter->path, "%s/%s" REPORT_INFIX "%d", folders[0],
                instance, getpid());
    report_clear(left);
    gather(left, folders[0], instance, reporter->card);
}

/* Returns a new string, or NULL if memory runs out. */
static char *report_text(const struct screen_report *report, const char *card)
{
    json_t *screens = json_array();
    for (int i = 0; i < report->count; i++)
        json_array_append_new(screens, screen_status_to_json(&report->screens[i]));
    json_t *file = json_pack("{ss ss sI ss so}", "kms", kms_state_name(report->kms), "card", card,
                             "written_ns", (json_int_t)monotonic_ns(), "trouble",
                             report->trouble.text, "screens", screens);
    char *text = json_dumps(file, JSON_COMPACT);
    json_decref(file);
    return text;
}

/* The new file is locked before it gets its name. */
int screen_reporter_write(struct screen_reporter *reporter, const struct screen_report *report,
                          struct error *err)
{
    char *text = report_text(report, reporter->card), draft[PATH_MAX] = "";
    if (!text)
        return FAIL_MEMORY(err);
    text_append(draft, sizeof draft, "%.*s/.draft-XXXXXX",
                (int)(strrchr(reporter->path, '/') - reporter->path), reporter->path);
    int fd = mkostemp(draft, O_CLOEXEC), r = 0;
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0 || fchmod(fd, 0644) < 0 ||
        write(fd, text, strlen(text)) != (ssize_t)strlen(text) || rename(draft, reporter->path) < 0)
        r = FAIL_ERRNO(err, "cannot write %s", reporter->path);
    free(text);
    if (r == 0)
        SWAP(fd, reporter->fd);
    else if (fd >= 0)
        unlink(draft);
    if (fd >= 0)
        close(fd);
    return r;
}

void screen_reporter_finish(struct screen_reporter *reporter)
{
    if (reporter->fd < 0)
        return;
    unlink(reporter->path);
    close(reporter->fd);
}
