/* Tells shimmer-web which screens are being driven, and which are missing. */
#pragma once

#include "clients/kms/kiosk.h"
#include "clients/shared/screen_report.h"

struct kiosk_health {
    struct screen_reporter reporter;
    struct screen_report before_crash; /* so that a restart by systemd forgets no screen */
    struct error last_error;
};

void kiosk_health_init(struct kiosk_health *health, const struct kms_config *config);

/* Is called after each scan. `away` says that the text console has the screens. */
void kiosk_health_publish(struct kiosk_health *health, const struct kiosk *kiosk, bool away);

void kiosk_health_finish(struct kiosk_health *health);

/* Leaves word of why the service cannot start, until one does. */
void kiosk_health_leave_failure(const char *instance, const struct error *failure);
