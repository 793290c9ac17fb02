/* The files of page/, which are built into the program. */
#pragma once

#include "clients/http/answer.h"

/* Returns false if the URL names none of them. "/" is index.html. */
bool page_file_answer(const char *url, struct answer *answer);
