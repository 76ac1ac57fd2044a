/** Findings to Slack, Alertmanager and webhooks. */
@NullMarked
package dev.pgtremor.sinks.alerts;

import org.jspecify.annotations.NullMarked;
