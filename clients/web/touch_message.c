#include "clients/web/touch_message.h"

#include <string.h>

#include "common/number.h"
#include "common/text.h"

static bool scan_verb(const char **text, enum touch_verb *verb)
{
    static const char *const words[] = { [VERB_TOUCH] = "touch ",
                                         [VERB_LIFT] = "lift ",
                                         [VERB_WHEEL] = "wheel ",
                                         [VERB_HOLD] = "hold" };
    for (*verb = 0; *verb < COUNT_OF(words); (*verb)++) {
        if (text_starts_with(*text, words[*verb])) {
            *text += strlen(words[*verb]);
            return true;
        }
    }
    return false;
}

bool touch_message_parse(const char *text, struct touch_message *message)
{
    *message = (struct touch_message){ 0 };
    if (!scan_verb(&text, &message->verb))
        return false;
    enum touch_verb verb = message->verb;
    if ((verb == VERB_TOUCH || verb == VERB_LIFT) && !scan_whole(&text, &message->finger))
        return false;
    if (verb == VERB_WHEEL && !scan_real(&text, &message->notches))
        return false;
    if ((verb == VERB_TOUCH || verb == VERB_WHEEL) &&
        !(scan_real(&text, &message->x) && scan_real(&text, &message->y)))
        return false;
    return !*text;
}
