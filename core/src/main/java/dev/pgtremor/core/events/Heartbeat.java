package dev.pgtremor.core.events;

/** The run's writer is alive, though it has nothing else to say. */
public record Heartbeat() implements Payload {}
