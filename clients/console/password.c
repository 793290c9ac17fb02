#include "clients/console/password.h"

#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"

#define SERVICE_GROUP "shimmer-console"

enum { CHARACTERS_MIN = 8, PASSWORD_BYTES_MAX = 256 };

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

const char *password_line(struct bytes *content, struct error *err)
{
    char *line = content->data, clean[PASSWORD_BYTES_MAX + 1];
    if (!line) {
        error_set(err, "there is no password");
        return NULL;
    }
    bool is_text = strlen(line) == content->size;
    line += text_skip_bom(line) - line;
    line[strcspn(line, "\r\n")] = '\0';
    snprintf(clean, sizeof clean, "%s", line);
    text_sanitize(clean);
    bool is_clean = strcmp(clean, line) == 0;
    sodium_memzero(clean, sizeof clean);
    if (strlen(line) > PASSWORD_BYTES_MAX)
        error_set(err, "a password has at most %d bytes", PASSWORD_BYTES_MAX);
    else if (!is_text || !is_clean)
        error_set(err, "the password is not plain UTF-8 text, so no browser could send it");
    else if (count_characters(line) < CHARACTERS_MIN)
        error_set(err, "a password needs at least %d characters", CHARACTERS_MIN);
    else
        return line;
    return NULL;
}

static int hash_line(struct password *password, const char *line, struct error *err)
{
    if (crypto_pwhash_str(password->hash, line, strlen(line), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                          crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0)
        return FAIL_MEMORY(err);
    return 0;
}

static int copy_hash(struct password *password, const char *line, struct error *err)
{
    snprintf(password->hash, sizeof password->hash, "%s", line);
    if (crypto_pwhash_str_needs_rehash(password->hash, crypto_pwhash_OPSLIMIT_INTERACTIVE,
                                       crypto_pwhash_MEMLIMIT_INTERACTIVE) < 0)
        return FAIL(err, -EINVAL, "the password's hash is damaged");
    return 0;
}

static void forget(struct bytes *secret)
{
    if (secret->data)
        sodium_memzero(secret->data, secret->size);
    bytes_finish(secret);
}

int password_read(struct password *password, const char *path, struct error *err)
{
    struct bytes content = { 0 };
    int r = bytes_read_file(&content, path, MIB, err);
    if (r == 0) {
        const char *line = password_line(&content, err);
        r = !line                               ? -EINVAL
            : text_starts_with(line, "$argon2") ? copy_hash(password, line, err)
                                                : hash_line(password, line, err);
        if (r < 0)
            error_prefix(err, "%s", path);
    }
    if (r < 0)
        text_append(err->text, sizeof err->text,
                    "; make the file with shimmer-console --set-password FILE");
    forget(&content);
    return r;
}

bool password_matches(const struct password *password, const char *guess)
{
    return crypto_pwhash_str_verify(password->hash, guess, strlen(guess)) == 0;
}

static int ask(struct bytes *secret, struct error *err)
{
    if (!isatty(STDIN_FILENO))
        return bytes_read_file(secret, "-", MIB, err);
    const char *typed = getpass("New password: ");
    if (!typed || bytes_append(secret, typed, strlen(typed)) < 0)
        return FAIL_ERRNO(err, "cannot read the password");
    typed = getpass("The same again: ");
    if (!typed || strcmp(typed, secret->data) != 0)
        return FAIL(err, -EINVAL, "the two passwords differ, so nothing was changed");
    return 0;
}

/* Only its owner may read the file, and the service's group if root makes it. */
static int write_hash(const struct password *password, const char *path, struct error *err)
{
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC), r = 0;
    if (fd < 0)
        return FAIL_ERRNO(err, "cannot write %s", path);
    const struct group *group = geteuid() == 0 ? getgrnam(SERVICE_GROUP) : NULL;
    if ((group && (fchown(fd, 0, group->gr_gid) < 0 || fchmod(fd, 0640) < 0)) ||
        dprintf(fd, "%s\n", password->hash) < 0 || fsync(fd) < 0 || rename(draft, path) < 0) {
        r = FAIL_ERRNO(err, "cannot write %s", path);
        unlink(draft);
    }
    close(fd);
    return r;
}

int password_set(const char *path, struct error *err)
{
    struct bytes secret = { 0 };
    struct password password;
    int r = ask(&secret, err);
    if (r == 0) {
        const char *line = password_line(&secret, err);
        r = line ? hash_line(&password, line, err) : -EINVAL;
    }
    forget(&secret);
    return r < 0 ? r : write_hash(&password, path, err);
}
