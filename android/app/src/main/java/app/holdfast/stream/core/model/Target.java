package app.holdfast.stream.core.model;

/**
 * The conversation that a tap on a notification opens. Either id may be null, but not both.
 *
 * @param sessionId on a session server
 */
public record Target(String serverId, String conversationId, Long sessionId) {}
