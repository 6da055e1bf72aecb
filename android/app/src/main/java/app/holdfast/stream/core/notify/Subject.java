package app.holdfast.stream.core.notify;

import app.holdfast.stream.core.model.Target;

/** The conversation that a notification is about. */
public record Subject(Target target, String title) {}
