package app.holdfast.stream.core;

/** The conversation that a notification is about. */
record Subject(Target target, String title) {}
