/* The console's one password, which it holds only as an Argon2id hash. */
#pragma once

#include <sodium.h>
#include <stdbool.h>

#include "common/bytes.h"

struct password {
    char hash[crypto_pwhash_STRBYTES];
};

/* A password file's first line is a hash, as password_set() writes it, or else the password. */
int password_read(struct password *password, const char *path, struct error *err);

/* Cuts a file's content down to its first line, which it returns. Returns NULL if that line cannot
 * be a password. */
const char *password_line(struct bytes *content, struct error *err);

/* Takes about a tenth of a second and 64 MiB. */
bool password_matches(const struct password *password, const char *guess);

/* Reads a new password from the terminal, or else from standard input, and replaces the file by its
 * hash. */
int password_set(const char *path, struct error *err);
