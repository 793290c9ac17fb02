#include "daemon/life/tables/sections.h"

#include <stdlib.h>
#include <string.h>

char *section_next_line(struct section *section)
{
    char *line;
    do
        line = lines_next_nonblank(&section->lines);
    while (line && *line == '#');
    section->next_title = line && *line == '@' ? line : NULL;
    if (!line || section->next_title)
        return NULL;
    char *end = strchrnul(line, '#');
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    *end = '\0';
    return line;
}

const char *section_value(const char *line, const char *key)
{
    if (strncasecmp(line, key, strlen(key)) != 0)
        return NULL;
    line += strlen(key);
    line += strspn(line, " \t");
    return *line == ':' || *line == '=' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

int section_number(const char *text, const char *what, int least, int most, struct error *err)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        return FAIL(err, -EINVAL, "%s should be from %d to %d, not \"%.40s\"", what, least, most,
                    text);
    return (int)number;
}
