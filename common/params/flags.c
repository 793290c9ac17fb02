#include "common/params/flags.h"

#include <stdio.h>
#include <string.h>

void param_flags_add(struct param_flags *flags, const struct param *table)
{
    size_t i = 0;
    while (flags->list[i].name)
        i++;
    for (; table->name && i + 1 < PARAM_FLAGS_MAX; table++, i++) {
        snprintf(flags->names[i], sizeof flags->names[i], "--%s", table->name);
        flags->list[i] = (struct flag){ flags->names[i], &flags->values[i], FLAG_VALUE };
    }
}

void param_flags_collect(const struct param_flags *flags, json_t *given)
{
    for (size_t i = 0; i < PARAM_FLAGS_MAX; i++)
        if (flags->values[i])
            json_object_set_new(given, flags->names[i] + strlen("--"),
                                json_string_nocheck(flags->values[i]));
}
