package app.holdfast.stream.core.model;

/** The conversation that a notification is about. */
public record Subject(Target target, String title) {}
